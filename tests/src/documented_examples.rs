//! What the README and the functions' descriptions say is what happens.

use crate::sandbox::Sandbox;

#[test]
fn the_readme_shows_what_its_example_prints() {
    let printed = Sandbox::new().run(include_str!("../../docs/examples/reconcile.sql"));
    assert_eq!(printed.len(), 3);
    assert!(include_str!("../../README.md").contains(&printed.join("\n")), "{printed:#?}");
}

#[test]
fn each_function_gives_the_result_in_its_example() {
    let sandbox = Sandbox::new();
    for function in catalyst_functions::all() {
        let (example, result) = function.example;
        assert!(!function.description.is_empty(), "{} has no description", function.name);
        assert_eq!(sandbox.run(&format!("SELECT {example}")), [result], "{example}");
    }
}
