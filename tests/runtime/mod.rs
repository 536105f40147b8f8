//! The SDK's runtime, against the host's arithmetic and against what C defines.

mod building;
mod costs;
mod floats;
mod integers;
mod memory;
mod routines;

use crate::support::Scratch;

#[test]
fn the_c_library_is_right_with_either_size_of_int() {
    let scratch = Scratch::new();
    for image in ["programs/c_library", "programs/c_library_int16"] {
        let result = scratch.write_image("a.elf", image).result("exec a.elf");
        assert_eq!(result["d0"], 0, "that line of {image} fails");
        let output = "a line longer than printf's buffer      |\nto stderr\nwritten\ngoodbye\n";
        assert_eq!(result["output"], output);
    }
}

#[test]
fn a_result_names_its_runtime() {
    let runtime = |arguments: &str| {
        Scratch::new().result(&format!("run md5 {arguments}"))["provenance"]["runtime"].take()
    };
    assert_eq!(runtime("--variant paper"), "period");
    assert!(runtime("--variant tuned").as_str().unwrap().starts_with("tuned "));
}
