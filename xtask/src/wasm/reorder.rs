//! Renumbers a module's functions so that alike ones are neighbours.
//!
//! Generic code leaves many near copies, but gzip sees only the last 32 KiB.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

use super::likeness;

pub(super) fn for_gzip(module: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = likeness::order(&bodies);
    let mut indices: Vec<u32> = (0..).take(imported + order.len()).collect();
    for (new, old) in order.iter().enumerate() {
        indices[imported + old] = u32::try_from(imported + new)?;
    }
    let mut reordered = Module::new();
    Renumbering { order, indices }.parse_core_module(&mut reordered, Parser::new(0), module)?;
    wasmparser::validate(reordered.as_slice())?;
    Ok(reordered.finish())
}

struct Renumbering {
    /// The old positions of the bodies, in their new order.
    order: Vec<usize>,
    /// Each function's new index, by its old one. Imports come first, and keep theirs.
    indices: Vec<u32>,
}

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types: Vec<u32> = section.into_iter().collect::<Result<_, _>>()?;
        for &old in &self.order {
            functions.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for old in self.order.clone() {
            self.parse_function_body(code, bodies[old].clone())?;
        }
        Ok(())
    }
}
