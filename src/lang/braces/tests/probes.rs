//! Tests of where a probe goes, in each language with braces.

use super::*;

#[test]
fn a_probe_fits_every_line_of_a_function_and_moves_none() {
    for (path, code) in [
        (
            GO,
            "func f(a int) {\n\tif a > 1 {\n\t\tg()\n\t} else if a > 0 {\n\t\tg()\n\t} else {\n\t\th()\n\t}\n\tswitch a {\n\tcase 1:\n\t\tg()\n\t}\n}",
        ),
        (
            TS,
            "export const f = (a: number) => {\n  if (a)\n    g()\n  else\n    h()\n  switch (a) {\n    case 1:\n      return [a].map((b) =>\n        b + 1)\n  }\n}",
        ),
        (
            SWIFT,
            "func f(a: Int) -> Int {\n  guard a > 0 else {\n    return 0\n  }\n  return [a].map {\n    $0 + 1\n  }.count\n}",
        ),
    ] {
        let source = source(path, code);
        for line in source.logic_lines(&(0..source.lines.count())) {
            let probe = source
                .reach_probe(line, "/m")
                .unwrap_or_else(|| panic!("line {line} of {code}"));
            let probed = edited(&source, &probe);
            assert_eq!(
                probed
                    .trim_end_matches("import Glibc")
                    .trim_end_matches("import Darwin")
                    .trim()
                    .lines()
                    .count(),
                code.lines().count(),
                "{probed}"
            );
        }
    }
}

#[test]
fn the_line_that_opens_another_branch_is_probed_in_that_branch() {
    let source = source(
        GO,
        "func f() {\n\tif a {\n\t\tg()\n\t} else {\n\t\th()\n\t}\n}",
    );
    assert!(
        edited(&source, &source.reach_probe(4, "/m").unwrap()).contains("witnessMark(\"/m\"); h()")
    );
}

#[test]
fn the_line_that_closes_a_callback_is_probed_outside_it() {
    let source = source(JS, "function f() {\n  later(() => {\n    g()\n  }, 5)\n}");
    assert!(edited(&source, &source.reach_probe(3, "/m").unwrap()).contains("(); later("));
}

#[test]
fn the_line_that_assigns_a_function_is_probed_inside_it() {
    let source = source(JS, "exports.f = () => {\n  g()\n}");
    assert!(edited(&source, &source.reach_probe(0, "/m").unwrap()).starts_with("exports.f"));
}

#[test]
fn probes_before_a_swift_result_leave_it_the_result() {
    let probed = |code: &str| {
        let source = Source::parse(
            crate::project::Language::dialect(&crate::lang::swift::Swift),
            code.into(),
        );
        let probes = ["/m", "/n"].map(|mark| source.reach_probe(1, mark).unwrap());
        edited(&source, &probes.concat())
    };
    assert!(
        probed("func f() -> Int {\n  g()\n}\n")
            .replace("Darwin", "Glibc")
            .contains("0o700); _ = Glibc.mkdir(\"/n\", 0o700); return g()")
    );
    let statement =
        "let f = { (a: Int) in\n  switch a {\n  case 0: g()\n  default: break\n  }\n}\n";
    assert!(!probed(statement).contains("return"));
}
