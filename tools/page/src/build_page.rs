//! Builds the library for the browser into `target/page`, where `minitb publish --page` finds it.

use std::env;
use std::error::Error;
use std::process::Command;

use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    let program = env::current_exe()?;
    let target = program.ancestors().nth(2).ok_or("run this with cargo")?;
    let mut cargo = Command::new(env::var_os("CARGO").ok_or("run this with cargo")?);
    cargo.args(["build", "--package=minitb-page", "--lib", "--profile=page", "--target", TARGET]);
    if !cargo.args(env::args_os().skip(1)).arg("--target-dir").arg(target).status()?.success() {
        return Err(format!("the build failed; it needs `rustup target add {TARGET}`").into());
    }
    let (module, page) = (target.join(TARGET).join("page/minitb_page.wasm"), target.join("page"));
    Bindgen::new()
        .input_path(module)
        .out_name("minitb")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(&page)?;
    println!("{}", page.display());
    Ok(())
}
