//! The value of a literal, in any language.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// An optional argument is not given.
    Absent,
    /// This says whether an optional line is kept.
    Line(bool),
    Null,
    Bool(bool),
    Integer(i128),
    /// This holds the bits of a finite number.
    Float(u64),
    Character(char),
    Text(String),
    Bytes(Vec<u8>),
    List(Vec<Value>),
}

impl Value {
    /// Returns `None` for a number that no literal can spell.
    pub fn float(number: f64) -> Option<Self> {
        number.is_finite().then_some(Self::Float(number.to_bits()))
    }

    pub fn negated(&self) -> Option<Self> {
        match *self {
            Self::Integer(number) => number.checked_neg().map(Self::Integer),
            Self::Float(bits) => Self::float(-f64::from_bits(bits)),
            _ => None,
        }
    }

    /// Returns the like of this in the kind of `other`, or `other` itself where there is no like.
    pub fn in_kind_of(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self.kind() == other.kind() => self.clone(),
            (_, Self::List(_)) => Self::List(vec![self.clone()]),
            (Self::List(items), _) if !items.is_empty() => items[0].in_kind_of(other),
            (Self::Text(text), Self::Bytes(_)) => Self::Bytes(text.clone().into_bytes()),
            (Self::Bytes(bytes), Self::Text(_)) => Self::Text(Self::text_of_bytes(bytes)),
            (Self::Integer(number), Self::Text(_)) => Self::Text(number.to_string()),
            (Self::Integer(number), Self::Float(_)) => Self::Float((*number as f64).to_bits()),
            (Self::Float(bits), Self::Integer(_)) => Self::Integer(f64::from_bits(*bits) as i128),
            _ => other.clone(),
        }
    }

    /// Values that can take each other's place have the same kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Absent => "absent",
            Self::Line(_) => "line",
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Integer(_) => "integer",
            Self::Float(_) => "float",
            Self::Character(_) => "character",
            Self::Text(_) => "text",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
        }
    }

    /// Returns text that has a character for each byte, with the same number.
    pub fn text_of_bytes(bytes: &[u8]) -> String {
        bytes.iter().copied().map(char::from).collect()
    }

    /// Undoes [`Self::text_of_bytes`]. A character that is no byte is left out.
    pub fn bytes_of_text(text: &str) -> Self {
        let bytes = text.chars().filter_map(|letter| u8::try_from(letter).ok());
        Self::Bytes(bytes.collect())
    }

    /// Reads a number in decimal or, after `0x`, `0o` or `0b`, in another base.
    pub fn integer(literal: &str) -> Option<Self> {
        let digits = literal.replace('_', "").to_lowercase();
        let (digits, base) = match digits.split_at_checked(2) {
            Some(("0x", rest)) => (rest, 16),
            Some(("0o", rest)) => (rest, 8),
            Some(("0b", rest)) => (rest, 2),
            _ => (&*digits, 10),
        };
        i128::from_str_radix(digits, base).ok().map(Self::Integer)
    }

    /// Returns about how many characters it takes to write.
    pub fn size(&self) -> usize {
        match self {
            Self::Absent | Self::Line(false) => 0,
            Self::Null | Self::Bool(_) | Self::Character(_) => 1,
            Self::Line(true) => 20,
            Self::Integer(number) => number.to_string().len(),
            Self::Float(bits) => format!("{:?}", f64::from_bits(*bits)).len(),
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(items) => items.iter().map(|item| item.size() + 2).sum(),
        }
    }
}
