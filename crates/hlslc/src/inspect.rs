//! Reading compiled shaders back.

use hlslc_container::debug::Pdb;
use hlslc_container::{Container, Tag};
use hlslc_reflect::Reflection;
use rspirv::binary::{Consumer, Disassemble, ParseAction, ParseResult, parse_bytes};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::Op;

use crate::Error;
use crate::worker::on_worker;

/// A DXIL container or a SPIR-V module as text, as `-Fc` writes it.
///
/// ```
/// let options = hlslc::Options::from_args(["-T", "ps_6_0", "-spirv"])?;
/// let output = hlslc::Compiler::new().compile("a.hlsl", "void main() { discard; }", &options)?;
/// assert!(hlslc::disassemble(&output.bytes)?.contains("OpKill"));
/// # Ok::<(), hlslc::Error>(())
/// ```
pub fn disassemble(shader: &[u8]) -> Result<String, Error> {
    on_worker(|| disassemble_either(shader)).map_err(Error::internal)?
}

fn disassemble_either(shader: &[u8]) -> Result<String, Error> {
    if !is_spirv(shader) {
        return hlslc_dxil::disassemble(from_pdb(shader).as_deref().unwrap_or(shader)).map_err(Error::source);
    }
    let module = load_spirv(shader).map_err(Error::source)?;
    std::panic::catch_unwind(|| module.disassemble() + "\n").map_err(|_| Error::source(DAMAGED.into()))
}

const DAMAGED: &str = "the module is damaged";

pub(crate) fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes())
}

pub(crate) fn load_spirv(bytes: &[u8]) -> Result<Module, String> {
    // rspirv asserts some of what a damaged module may not keep to.
    std::panic::catch_unwind(|| parse_spirv(bytes)).map_err(|_| DAMAGED)?.map_err(|error| format!("{DAMAGED}: {error}"))
}

/// The debug module of a PDB, as a shader by itself.
fn from_pdb(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut container = Container::read_unsigned(&Pdb::read(bytes)?.container)?;
    container.set(Tag::PROGRAM, container.part(Tag::DEBUG_MODULE)?.to_vec());
    Some(container.unsigned())
}

/// The interface of a DXIL container or a SPIR-V module as JSON, as `--reflect` writes it.
///
/// ```
/// let source = "RWBuffer<uint> Counts : register(u3); [numthreads(8, 1, 1)] void main() { Counts[0] = 1; }";
/// let output = hlslc::Compiler::new().compile("a.hlsl", source, &hlslc::Options::from_args(["-T", "cs_6_0"])?)?;
/// assert!(hlslc::reflect(&output.bytes)?.contains(r#""binding": 3"#));
/// # Ok::<(), hlslc::Error>(())
/// ```
pub fn reflect(shader: &[u8]) -> Result<String, Error> {
    Reflection::read(shader).map(|reflection| reflection.to_json()).map_err(Error::source)
}

/// rspirv's loader refuses an `OpExtInst` outside a function, where debug information is, so each passes as an `OpUndef`.
#[derive(Default)]
struct DebugLoader {
    loader: Loader,
    in_function: bool,
    disguised: Vec<Instruction>,
}

impl Consumer for DebugLoader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, mut instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::Function => self.in_function = true,
            Op::FunctionEnd => self.in_function = false,
            Op::ExtInst if !self.in_function => {
                let disguise = Instruction::new(Op::Undef, instruction.result_type, instruction.result_id, Vec::new());
                self.disguised.push(std::mem::replace(&mut instruction, disguise));
            }
            _ => {}
        }
        self.loader.consume_instruction(instruction)
    }
}

fn parse_spirv(bytes: &[u8]) -> ParseResult<Module> {
    let mut consumer = DebugLoader::default();
    parse_bytes(bytes, &mut consumer)?;
    let (mut module, mut disguised) = (consumer.loader.module(), consumer.disguised.into_iter().peekable());
    for global in &mut module.types_global_values {
        if let Some(original) = disguised.next_if(|original| original.result_id == global.result_id) {
            *global = original;
        }
    }
    Ok(module)
}
