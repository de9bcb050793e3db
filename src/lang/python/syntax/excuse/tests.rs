//! Tests of the excuses for Python, each beside the look-alikes that must stay rows.
//!
//! In a sample, `«old¦new»` is the part that the commit changes.

use regex::Regex;

use crate::grade::SkipReason::{self, Equivalent, Import, Logging, Routine, Typing};
use crate::mutant::{Mutant, harmless_reason};
use crate::testing::Sample;

/// Returns the excuse for undoing the change to `shop/a.py`, in a package with these other files.
fn excuse_among(others: &[(&str, &str)], marked: &str) -> Option<SkipReason> {
    let part = Regex::new("«([^¦]*)¦([^»]*)»").unwrap();
    let [old, new] = ["$1", "$2"].map(|side| {
        let text = part.replace_all(marked, side).into_owned() + "\n";
        let mut files = vec![("shop/__init__.py", String::new()), ("shop/a.py", text)];
        files.extend(others.iter().map(|&(path, text)| (path, text.to_owned())));
        files
    });
    let change = Sample::new().change(&old, &new);
    let file = change.files.first().unwrap();
    assert!(
        file.old.parsed_cleanly && file.new.parsed_cleanly,
        "{marked}"
    );
    harmless_reason(&Mutant::revert(
        &change,
        &Vec::from_iter(change.hunks.keys()),
    ))
}

#[track_caller]
fn assert_excuses(expected: Option<SkipReason>, head: &str, samples: &[&str]) {
    let mut wrong = Vec::new();
    for sample in samples {
        let found = excuse_among(&[], &format!("{head}{sample}"));
        if found != expected {
            wrong.push(format!("{found:?} for {sample:?}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn the_version_of_the_package_is_routine() {
    let versions = [
        "__version__ = '«2.0¦2.1»'",
        "VERSION = '«2.0.0¦2.1.0rc1»'",
        "VERSION = (2, «0¦1»)\n__version__ = dotted(VERSION)",
    ];
    assert_excuses(Some(Routine), "", &versions);
    let others = [
        "VERSION = «2¦3»",
        "API_VERSION = '«2.0.0¦2.1.0»'",
        "class Format:\n  version = '«2.0.0¦2.1.0»'",
        "def f():\n  version = '«2.0.0¦2.1.0»'",
    ];
    assert_excuses(None, "", &others);
}

#[test]
fn help_text_is_routine() {
    let texts = [
        "p.add_argument('-n'«¦, help='How many'», type=int)",
        "p = ArgumentParser(«¦description=__doc__, epilog='Bye', »prog='x')",
        "@click.option('-n', help=_('«Count¦How many»'))\ndef f(n): g(n)",
        "class Command(BaseCommand):\n  help = '«Sync¦Sync all»'",
    ];
    assert_excuses(Some(Routine), "import click\n", &texts);
    let others = [
        "p.add_argument('-n', default=«1¦2», help='«a¦b»')",
        "p.add_argument('-n', help=«'a'¦tips.pop()»)",
        "Product(description='«a¦b»')",
        "run(help=«False¦True»)",
    ];
    assert_excuses(None, "", &others);
}

#[test]
fn the_message_of_an_assert_is_routine() {
    let messages = [
        "assert a > 0«¦, f'{a} is low'»",
        "assert a > 0, '«low¦too low»'",
    ];
    assert_excuses(Some(Routine), "", &messages);
    let others = ["assert a > «0¦1», 'low'", "assert a > 0«¦, errors.pop()»"];
    assert_excuses(None, "", &others);
}

#[test]
fn the_block_that_runs_a_script_is_routine() {
    let blocks = [
        "«¦if __name__ == '__main__':\n  main()»",
        "if «False¦__name__ == \"__main__\"»:\n  main()",
        "if __name__ == '__main__':\n  main(«¦1»)\nelse:\n  load()",
    ];
    assert_excuses(Some(Routine), "x = 1\n", &blocks);
    let others = [
        "«¦if __name__ != '__main__':\n  main()»",
        "if «debug¦__name__ == '__main__'»:\n  main()",
        "if __name__ == '__main__':\n  main()\nelse:\n  load(«¦1»)",
    ];
    assert_excuses(None, "x = 1\n", &others);
}

#[test]
fn saying_that_a_branch_is_unreachable_is_routine() {
    let head = "def f(a):\n  if a == 1:\n    return g()\n";
    let branches = [
        "«¦  else:\n    assert_never(a)»",
        "  else:\n    «pass¦assert False, a»",
        "«¦  elif a == 2:\n    raise RuntimeError('This should never happen')»",
        "«¦  raise AssertionError('unreachable')»",
        "«¦  raise AssertionError(f'unhandled kind {a}')»",
        "  match a:\n    case 2:\n      g()\n«¦    case _:\n      typing.assert_never(a)»",
    ];
    assert_excuses(Some(Routine), head, &branches);
    let others = [
        "«¦  raise ValueError('unknown kind')»",
        "«¦  raise RuntimeError('the host is unreachable')»",
        "«¦  if a < 0:\n    raise AssertionError('too small')»",
        "«¦  elif a == 2:\n    assert False\n»  else:\n    g()",
        "«¦  assert False\n»  g()",
        "«¦  elif a.pop():\n    assert False»",
    ];
    assert_excuses(None, head, &others);
}

#[test]
fn a_hash_is_routine_but_refusing_one_is_not() {
    let head = "class A:\n  x = 1\n";
    let hashes = [
        "«¦  def __hash__(self):\n    return hash(self.x)»",
        "  def __hash__(self):\n    return «0¦hash(self.x)»",
    ];
    assert_excuses(Some(Routine), head, &hashes);
    let others = [
        "«¦  __hash__ = None»",
        "«¦  def __hash__(self):\n    raise TypeError»",
        "«¦  def __eq__(self, other):\n    return True»",
    ];
    assert_excuses(None, head, &others);
}

const TYPING: &str = "import sys, click, typing as t\nfrom typing import *\n";

#[test]
fn members_that_only_describe_are_typing() {
    let members = [
        "class P(Protocol[T]):\n  a: int\n«¦  @property\n  def b(self) -> int: ...»",
        "«¦class P(t.Protocol):\n  def b(self): ...»",
        "class A(TypedDict):\n  a: int\nclass B(A):\n  b: «int¦str»\nB(a=1, b=2)",
        "class A:\n  x = 1\n«¦  y: int»",
        "class A(B):\n«¦  @t.override\n»  def f(self): g()",
    ];
    assert_excuses(Some(Typing), TYPING, &members);
    let others = [
        "class P(Protocol):\n  a: int\n«¦  def b(self): return 1»",
        "@runtime_checkable\nclass P(Protocol):\n  a: int\n«¦  def b(self): ...»",
        "class A(TypedDict):\n  a: int\n«¦  b: int\n»KEYS = list(A.__annotations__)",
        "class A(TypedDict):\n  a: «int¦str»\nclass B(A):\n  b: int\nTypeAdapter(B)",
        "@dataclass\nclass A:\n  x: int\n«¦  y: int»",
    ];
    assert_excuses(None, TYPING, &others);
}

#[test]
fn an_alias_is_typing_unless_code_reads_it() {
    let aliases = [
        "Mode = Literal['r'«¦, 'w'»]\ndef f(mode: Mode): g(t.cast(Mode, mode))",
        "Reply = «Response¦t.Awaitable»[bytes]",
        "Key = str | «int¦Path»",
        "type Key = «int¦str»",
    ];
    assert_excuses(Some(Typing), TYPING, &aliases);
    let others = [
        "Mode = Literal['r'«¦, 'w'»]\nMODES = get_args(Mode)",
        "Mode = Literal['r'«¦, 'w'»]\nAny = Optional[Mode]\nget_args(Any)",
        "Mode = Literal['r'«¦, 'w'»]\nclass A(Model):\n  mode: Mode",
        "Key = str | «int¦bytes»\nisinstance(x, Key)",
        "Size: TypeAlias = Annotated[int, Max(«1¦2»)]",
        "Rows = «list¦set»[int]\nrows = Rows()",
        "FLAGS = READ | «WRITE¦APPEND»",
        "type(a).size = «1¦2»",
    ];
    assert_excuses(None, TYPING, &others);
}

#[test]
fn an_alias_that_another_file_reads_is_not_typing() {
    let excuse = |user: &str| {
        let user = format!("from shop.a import Mode\n{user}\n");
        excuse_among(&[("shop/b.py", &user)], "Mode = Literal['r'«¦, 'w'»]")
    };
    assert_eq!(excuse("def f(mode: Mode): g()"), Some(Typing));
    assert_eq!(excuse("MODES = get_args(Mode)"), None);
}

#[test]
fn a_signature_is_typing_unless_something_may_read_it() {
    let signatures = [
        "def f(a«¦: int»): g()",
        "@click.command()\ndef f(a: «int¦str»): g()",
        "@staticmethod\ndef f(a)«¦ -> int»: g()",
    ];
    assert_excuses(Some(Typing), TYPING, &signatures);
    let others = [
        "@app.get('/')\ndef f(a: «int¦str»): g()",
        "from functools import singledispatch\n@singledispatch\ndef f(a: «int¦str»): g()",
        "def f(a: Annotated[int, Max(«1¦2»)]): g()",
        "def f(a: «int¦str»): g()\nget_type_hints(f)",
    ];
    assert_excuses(None, TYPING, &others);
}

#[test]
fn a_backport_of_typing_names_is_typing() {
    let choice = |old: &str, new: &str| {
        format!(
            "if sys.version_info >= (3, «10¦11»):\n  from {new} import A\nelse:\n  from {old} import A"
        )
    };
    let attempt =
        "«¦try:\n  from typing import A\nexcept ImportError:\n  from typing_extensions import A»";
    let backport = choice("typing_extensions", "typing");
    assert_excuses(Some(Typing), TYPING, &[&backport, attempt]);
    assert_excuses(None, TYPING, &[&choice("tomli", "tomllib")]);
}

#[test]
fn an_assert_is_typing_only_if_it_narrows_a_type() {
    let head = "def f(self, raw, size: int, key: str | None):\n  row = g()\n";
    let asserts = [
        "«¦  assert row is not None\n»  row.save()",
        "  «pass¦assert isinstance(self.a, A) and key is not None»\n  self.a.get(key)",
        "«¦  assert row is not None, 'for mypy'\n»  row.save()",
    ];
    assert_excuses(Some(Typing), head, &asserts);
    let others = [
        "«¦  assert row is not None\n»  g()",
        "«¦  assert row is not None, 'no such row'\n»  row.save()",
        "«¦  assert row is not None and row > 0\n»  g(row)",
        "«¦  assert raw is not None\n»  g(raw)",
        "«¦  assert isinstance(size, int)\n»  g(size)",
    ];
    assert_excuses(None, head, &others);
    assert_excuses(None, "def test_a():\n  row = g()\n", &asserts[..1]);
}

#[test]
fn only_a_logging_library_logs() {
    let head = "import logging\nevents = logging.getLogger('a')\ndef f(self, audit_log):\n  g()\n";
    let calls = [
        "«¦  events.log(10, 'a')»",
        "«¦  logging.getLogger('b').info('a')»",
        "«¦  self.logger.warning('%d', len(self.rows))»",
        "«¦  self.out = logging.getLogger(self.name)»",
        "«¦  if events.isEnabledFor(10):\n    events.debug('a')\n  else:\n    events.info('b')»",
        "  if self.a:\n    g()\n«¦  elif self.b:\n    events.info('b')»",
    ];
    assert_excuses(Some(Logging), head, &calls);
    let others = [
        "«¦  audit_log.info('a')»",
        "«¦  self.log.log('a')»",
        "  log = Journal()\n«¦  log.info('a')»",
        "«¦  self.log.error('a')\n»class Journal:\n  def error(self, text): g()",
        "«¦  if self.rows.pop():\n    events.info('a')»",
        "«¦  if self.a:\n    events.info('a')\n    return 1»",
        "  if self.«a¦b»:\n    events.info('a')\n  else:\n    g()",
    ];
    assert_excuses(None, head, &others);
}

#[test]
fn an_imported_logger_is_what_its_module_makes_it() {
    let sample = "from .b import log\ndef f():\n  g()\n«¦  log.info('a')»";
    let excuse = |module| excuse_among(&[("shop/b.py", module)], sample);
    assert_eq!(excuse("log = logging.getLogger('a')\n"), Some(Logging));
    assert_eq!(excuse("log = init_logger(__name__)\n"), Some(Logging));
    assert_eq!(excuse("log = Journal(__name__)\n"), None);
}

#[test]
fn an_import_for_its_effect_is_not_excused() {
    let modules = [
        (
            "shop/plain.py",
            "def f(): g()\nif __name__ == '__main__':\n  f()\n",
        ),
        ("shop/hooks.py", "@register\ndef f(): g()\n"),
        ("shop/rates/__init__.py", "RATES['a'] = 1\n"),
        ("shop/sale.py", "from .rates import CUTS\nCUTS += [5]\n"),
        ("shop/csv.py", "@register\nclass Csv: ...\n"),
        ("shop/plugins.py", "from . import a, csv\n"),
        ("shop/euro.py", "EURO = currency('EUR')\n"),
    ];
    for (line, expected) in [
        ("from . import plain", Some(Import)),
        ("from .hooks import f", Some(Import)),
        ("from . import hooks\n__all__ = ['hooks']", Some(Import)),
        ("import json", Some(Import)),
        ("from . import euro", Some(Import)),
        ("from . import euro  # noqa", None),
        ("from . import hooks", None),
        ("from . import sale", None),
        ("from . import plugins", None),
        ("from .hooks import *", None),
        ("import shop.rates", None),
        ("import avif_plugin  # noqa: F401", None),
        ("import readline", None),
    ] {
        let sample = format!("x = 1\n«¦{line}»");
        assert_eq!(excuse_among(&modules, &sample), expected, "{line}");
    }
}

#[test]
fn importing_a_subclass_matters_where_subclasses_are_tracked() {
    let excuse = |base: &str| {
        let subclass = "from .base import Base\nclass Csv(Base): ...\n";
        let modules = [("shop/base.py", base), ("shop/csv.py", subclass)];
        excuse_among(&modules, "x = 1\n«¦from . import csv»")
    };
    assert_eq!(excuse("class Base: ...\n"), Some(Import));
    let tracking = "class Base:\n  def __init_subclass__(cls): ALL.append(cls)\n";
    assert_eq!(excuse(tracking), None);
}

#[test]
fn a_name_from_typing_is_told_from_its_namesakes() {
    let cast = "x = «y¦cast(int, y)»";
    let marks = "class A(B):\n«¦  @override\n»  def f(self): g()";
    for head in ["", "from ._compat import cast, override\n"] {
        assert_excuses(Some(Typing), head, &[cast, marks]);
    }
    let own = "def cast(a, b): g()\ndef override(f): g()\n";
    for head in [own, "from .db import cast, override\n"] {
        assert_excuses(None, head, &[cast, marks]);
    }
}

#[test]
fn only_the_block_that_never_runs_is_for_type_checkers() {
    assert_excuses(Some(Typing), TYPING, &["if t.TYPE_CHECKING:\n  x = «1¦2»"]);
    let others = [
        "if not t.TYPE_CHECKING:\n  x = «1¦2»",
        "if docs or t.TYPE_CHECKING:\n  x = «1¦2»",
        "if t.TYPE_CHECKING:\n  x = 0\nelse:\n  x = «1¦2»",
    ];
    assert_excuses(None, TYPING, &others);
}

#[test]
fn another_way_to_format_the_same_text_is_equivalent() {
    let same = [
        "x = «'a {} {!r:>3}'.format(b, c.d())¦f\"a {b} {c.d()!r:>3}\"»",
        "x = «'{1}{{{0}}}{k}'.format(a, b, k=c)¦f'{b}{{{a}}}{c}'»",
        "x = «'%s is %r%%' % (a, b)¦f'{a} is {b!r}%'»",
        "x = «'%s' % (a,)¦'{}'.format(a)»",
    ];
    assert_excuses(Some(Equivalent), "", &same);
    let others = [
        "x = «'{} {}'.format(a, b)¦f'{b} {a}'»",
        "x = «'{:d}'.format(a)¦f'{a}'»",
        "x = «'{0}{0}'.format(next(a))¦f'{next(a)}{next(a)}'»",
        "x = «'{}'.format(a)¦'{a}'»",
        "x = «'%s' % a¦f'{a}'»",
        "x = «'%d' % (a,)¦f'{a}'»",
    ];
    assert_excuses(None, "", &others);
}
