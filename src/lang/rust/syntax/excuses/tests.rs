//! Tests of each excuse, and of the look-alikes that must stay rows.

use crate::lang::rust::syntax::RustDialect;
use crate::syntax::Normalization::{Import, LastReturn, Logging, Routine, Typing};
use crate::syntax::{Normalization, Source};

fn parse(text: &str) -> Source {
    let source = Source::parse(&RustDialect, text.as_bytes().to_vec());
    assert!(source.parsed_cleanly, "{text}");
    source
}

/// Each sample is two versions of a file, with `«old¦new»` wherever they differ.
#[track_caller]
fn assert_first_equal_under(expected: Option<Normalization>, samples: &[&str]) {
    let difference = regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap();
    let mut wrong = Vec::new();
    for sample in samples {
        let old = parse(&difference.replace_all(sample, "$1"));
        let new = parse(&difference.replace_all(sample, "$2"));
        let found = new.first_equal_under(&old);
        if found != expected {
            wrong.push(format!("{found:?}: {sample}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_only_lets_other_code_compile_is_typing() {
    assert_first_equal_under(
        Some(Typing),
        &[
            "«¦pub(crate)» «¦const» fn f() {}",
            "pub «¦const» unsafe fn f() {}",
            "#[derive(Debug«¦, Clone»)] struct A(«¦pub» u8);",
            "#[derive(«Copy¦Debug», Serialize)] struct A;",
            "#[derive(«Debug¦std::fmt::Debug»)] struct A;",
            "«¦#[non_exhaustive] #[deprecated(note = \"no\")]» enum A { B }",
            "«¦#[cfg_attr(feature = \"x\", derive(Eq))]» struct A;",
            "struct A; «¦#[cfg(unix)] impl std::error::Error for A {}»",
            "struct A; «¦unsafe impl<T: Send> Send for A<T> {}»",
            "struct A; «¦pub type Id = u32;»",
            "«¦pub» type Id = u32;",
            "fn f(«mut ¦»a: u8) { let «mut ¦»b = a; if let Ok(«mut ¦»c) = b {} }",
            "fn f«<V: Into<u64>>¦»(a: «V¦impl Into<u64>») {}",
            "fn f<T«: Clone¦»>(a: T) «¦where T: Copy» {}",
            "fn f(&self) -> Iter«¦<'_>» { g() }",
            "fn f«<'a>¦»(a: &«'a ¦»str) -> Pair<«'a, ¦»u8> { g() }",
        ],
    );
}

#[test]
fn a_type_or_attribute_that_decides_what_runs_is_no_typing() {
    assert_first_equal_under(
        None,
        &[
            "type Count = «u8¦u32»;",
            "#[cfg(«a¦b»)] type N = u8; #[cfg(«b¦a»)] type N = u32;",
            "impl Add for A { «¦type Output = u8;» }",
            "«¦impl Error for A { fn source(&self) -> Cause { None } }»",
            "«¦impl Plugin for A {}»",
            "«¦#[repr(u8)]» enum A { B }",
            "«¦#[cfg_attr(a, derive(Eq), serde(untagged))]» enum A { B }",
            "struct A(«¦#[serde(skip)]» pub u8);",
            "«¦async» fn f() {}",
            "fn f<T>(a: «T¦u8») {}",
            "fn f(a: «u8¦u16») {}",
            "fn f() { g(&«mut ¦»a) }",
            "fn f() -> Pair<'a, «u8¦u16»> { g() }",
            "fn f() { 'a: loop { 'b: loop { break «'a¦'b» } } }",
            "#[derive(«Serialize¦Serialize_repr»)] enum A { B }",
            "#[derive(«Debug¦derive_more::Debug»)] struct A;",
            "#[derive(Clone«¦, zeroize::ZeroizeOnDrop»)] struct A;",
        ],
    );
}

#[test]
fn an_import_takes_its_condition_with_it_unless_that_chooses_an_origin() {
    assert_first_equal_under(
        Some(Import),
        &[
            "«¦#[cfg(feature = \"a\")] pub use a::B;» use c::D;",
            "«¦use std::fmt::Write as _;»",
        ],
    );
    assert_first_equal_under(
        None,
        &[
            "#[cfg(«a¦b»)] use c::f; #[cfg(«b¦a»)] use d::{f, g};",
            "#[cfg(«a¦b»)] use c::*;",
            "«¦#[macro_use]» extern crate a;",
            "«¦#[path = \"b.rs\"]» mod a;",
        ],
    );
}

#[test]
fn a_crate_that_is_named_only_to_be_linked_is_more_than_an_import() {
    assert_first_equal_under(
        None,
        &["«¦use panic_halt as _;»", "«¦extern crate blas_src as _;»"],
    );
}

#[test]
fn a_guard_around_log_calls_is_logging() {
    assert_first_equal_under(
        Some(Logging),
        &[
            "fn f() { «¦if log_enabled!(Level::Debug) { debug!(\"a\"); }» g(); }",
            "fn f() { if «a¦!b.is_empty()» { info!(\"a\") } else if c { trace!(\"b\") } }",
            "fn f() { «¦log::log!(level, \"{}\", a.to_string_lossy());» g(); }",
            "fn f() { if let Err(e) = &r { «¦log::warn!(\"{e}\");» } }",
            "fn f() { if a { g(); } «¦else { debug!(\"a\"); }» }",
            "fn f() { «¦#[cfg(feature = \"log\")] log::debug!(\"a\");» g(); }",
            "fn f() { match a { A => «{}¦debug!(\"a\"),» B => g() } }",
            "fn f() { match a { A => «(),¦{ debug!(\"a\") }» B => g() } }",
        ],
    );
}

#[test]
fn a_guard_that_does_more_than_log_is_no_logging() {
    assert_first_equal_under(
        None,
        &[
            "fn f() { «¦if let Err(e) = save() { debug!(\"{e}\"); }» }",
            "fn f() { «¦if a? { debug!(\"a\"); }» }",
            "fn f() { if «a¦b» { debug!(\"a\"); return; } }",
            "fn f() { if «a¦b» { debug!(\"a\"); } else { g(); } }",
            "fn f() { match a { «¦A => debug!(\"a\"),» _ => g() } }",
            "fn f() { «¦if a { error!(\"a\"); }» }",
        ],
    );
}

#[test]
fn checks_of_what_cannot_happen_are_routine() {
    assert_first_equal_under(
        Some(Routine),
        &[
            "fn f() { «¦debug_assert!(valid(a), \"b\");» g() }",
            "fn f() { «¦if a > 1 { debug_assert_eq!(b, c); }» g() }",
            "fn f() { match a { «¦0 => unreachable!(),» _ => g() } }",
            "fn f() { match a { A => g(), «¦B | C => { unreachable!(\"b\"); }» } }",
            "fn f() { «¦if a > 9 { unreachable!() }» g() }",
            "fn f() { if a { g(); } «¦else { unreachable!() }» }",
            "fn f() { let Some(a) = b else { unreachable!(«¦\"checked\"») }; }",
        ],
    );
    assert_first_equal_under(
        None,
        &[
            "fn f() { «¦debug_assert!(seen.insert(a));» }",
            "fn f() { «assert¦debug_assert»!(a); }",
            "fn f() { match a { 0 => «g()¦unreachable!()», _ => h() } }",
            "fn f() { match a { «¦0 => panic!(\"zero\"),» _ => h() } }",
            "fn f() { if «a¦b» { unreachable!() } else { g() } }",
            "fn f() { «¦if advance() { unreachable!() }» }",
            "fn f() { g(); «¦unreachable!();» }",
        ],
    );
}

#[test]
fn reserved_room_is_routine() {
    assert_first_equal_under(
        Some(Routine),
        &[
            "fn f() { let a = «vec![]¦Vec::with_capacity(b.len() + 1)»; }",
            "fn f() { let a = HashMap::<A, B>::«new()¦with_capacity(n.min(9))»; }",
            "fn f() { A { b: «Default::default()¦String::with_capacity(n)» } }",
            "fn f(a: &mut Vec<u8>) { «¦a.reserve(9);» }",
            "fn f() { let mut a = String::new(); «¦a.reserve(9);» }",
            "struct A { b: Vec<u8> } fn f(a: A) { «()¦a.b.reserve(9)» }",
            "struct A(pub Vec<u8>); fn f(a: A) { «¦a.0.reserve(9);» }",
            "fn f() { «¦a.shrink_to_fit();» }",
        ],
    );
}

#[test]
fn room_that_may_be_a_limit_is_not_routine() {
    assert_first_equal_under(
        None,
        &[
            "fn f() { Cache::with_capacity(«1¦2») }",
            "fn f() { let a = «Vec::new()¦BinaryHeap::with_capacity(9)»; }",
            "fn f() { Vec::«new()¦with_capacity(read_length(input))» }",
            "fn f() { let a = Vec::with_capacity(«1¦2»); a.capacity() }",
            "fn f(seats: &mut Seats) { «¦seats.reserve(2);» }",
            "fn f() { «¦stock.items.reserve(2);» }",
            "impl Iterator for A { fn size_hint(&self) -> Hint { «a¦b» } }",
        ],
    );
}

#[test]
fn hashes_versions_and_help_are_routine() {
    assert_first_equal_under(
        Some(Routine),
        &[
            "«¦impl Hash for A { fn hash<H: Hasher>(&self, h: &mut H) { self.0.hash(h) } }»",
            "pub const VERSION: &str = \"«1.2.3¦1.3.0-rc.1»\";",
            "const LONG_HELP: &str = \"«a¦b»\";",
            "struct A { #[arg(short«¦, help = \"b\"», long)] a: u8 }",
            "«¦#[command(about = \"a\")]» struct A;",
            "fn f() { clap::Arg::new(\"a\")«¦.help(\"b\")».long(\"a\") }",
        ],
    );
    assert_first_equal_under(
        None,
        &[
            "impl Hash for A { fn hash(&self) -> Digest { «a¦b» } }",
            "const PROTOCOL_VERSION: &str = \"«1.2.3¦1.3.0»\";",
            "const VERSION: u8 = «1¦2»;",
            "use docopt::Docopt; const USAGE: &str = \"«a¦b»\";",
            "struct A { #[arg(help = \"a\", default_value = \"«1¦2»\")] a: u8 }",
            "fn f() { profile.about(\"«a¦b»\") }",
            "fn f() { clap::Arg::new(\"«a¦b»\").help(\"c\") }",
        ],
    );
}

#[test]
fn a_name_may_stand_in_a_format_string_or_after_it() {
    assert_first_equal_under(
        Some(LastReturn),
        &[
            "fn f() { format!(«\"{}: {:?}\", a, b¦\"{a}: {b:?}\"») }",
            "fn f() { write!(&mut o, «\"{{{} {}\", a, g(b),¦\"{{{a} {}\", g(b)»).unwrap() }",
            "fn f() { println!(\"{a} {b}\", «¦a = a,» b = g()) }",
            "fn f() { println!(«\"{1} {0} {n}\", a, b, n = c¦\"{b} {a} {c}\"») }",
        ],
    );
}

#[test]
fn a_format_that_may_print_other_text_is_not_the_same() {
    assert_first_equal_under(
        None,
        &[
            "fn f() { format!(«\"{} {}\", a, b¦\"{b} {a}\"») }",
            "fn f() { format!(«\"{:?}\", a¦\"{a}\"») }",
            "fn f() { format!(\"{a}\"«¦, a = b») }",
            "fn f() { format!(«\"{0} {1}\", g(), h()¦\"{1} {0}\", h(), g()») }",
            "fn f() { format!(«\"{{}}{}\", a¦\"{{a}}{a}\"») }",
            "fn f() { format!(\"{:w$}\", a, w = «b¦c») }",
            "fn f() { write!(«a¦b», \"{c}\") }",
            "fn f() { panic!(«\"{}\", a¦\"{a}\"») }",
            "fn f() { query!(«\"{}\", a¦\"{a}\"») }",
        ],
    );
}

#[test]
fn an_arm_with_nothing_to_test_gets_no_stand_in() {
    let source = parse("fn f() { match a { A => unreachable!(), B => debug!(\"b\"), C => g() } }");
    let nodes = source.root().descendants();
    let arms = nodes.filter(|node| node.kind() == "match_arm");
    let has_stand_ins = arms.map(|arm| !source.dialect.stand_ins(arm).is_empty());
    assert_eq!(has_stand_ins.collect::<Vec<_>>(), [false, false, true]);
}
