//! SPIR-V's control flow, constants and composite values.

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use spirv::Op as Code;

use super::module::{Id, Instruction, literal};
use super::{Shader, Value};
use crate::builder::Label;
use crate::order;
use crate::program::{Integer, Op, Register};
use crate::scalar::Type;

/// An instruction with a result, without that and its type among its operands.
pub(super) struct Operation<'a> {
    pub code: Code,
    pub result_type: Id,
    pub result: Id,
    pub operands: &'a [u32],
    /// The scalars of the result.
    pub types: Vec<Type>,
}

impl Operation<'_> {
    pub fn ty(&self) -> Type {
        self.types.first().copied().unwrap_or(Type::WORD)
    }
}

/// A function while it is translated.
struct Flow {
    starts: FxHashMap<Id, Label>,
    /// For each phi, the registers that its predecessors fill.
    arrivals: FxHashMap<Id, Vec<Register>>,
    results: Vec<Register>,
}

impl Shader<'_> {
    pub(super) fn value(&mut self, id: Id) -> Result<Value> {
        if let Some(known) = self.values.get(&id) {
            return Ok(known.clone());
        }
        let (b, Instruction { op, words }) =
            (self.b, *self.module.globals.get(&id).context("a value is not supported")?);
        let (ty, operands) = (words[0], &words[2..]);
        let scalars = self.module.scalars(ty)?.into_iter();
        let registers = match op {
            Code::Variable => {
                self.variables.push(id);
                vec![b.register()]
            }
            Code::Undef => scalars.map(|_| b.undefined()).collect(),
            Code::ConstantTrue | Code::SpecConstantTrue => vec![b.int(1)],
            Code::ConstantComposite | Code::SpecConstantComposite => self.all(operands)?,
            Code::SpecConstantOp => {
                // It is worked out afresh at each use, since one use need not come before the next.
                let code = Code::from_u32(operands[0]).context("a constant's operation is not known")?;
                let operation =
                    Operation { code, result_type: ty, result: id, operands: &operands[1..], types: scalars.collect() };
                return Ok(Value { ty, registers: self.operation(&operation)? });
            }
            _ => scalars.map(|ty| b.constant(ty, literal(operands))).collect(),
        };
        if op != Code::SpecConstantComposite {
            self.values.insert(id, Value { ty, registers: registers.clone() });
        }
        Ok(Value { ty, registers })
    }

    pub(super) fn get(&mut self, id: Id) -> Result<Vec<Register>> {
        Ok(self.value(id)?.registers)
    }

    pub(super) fn one(&mut self, id: Id) -> Result<Register> {
        self.get(id)?.first().copied().context("a value is empty")
    }

    /// The scalars of several values, one after the other.
    pub(super) fn all(&mut self, ids: &[Id]) -> Result<Vec<Register>> {
        Ok(ids.iter().map(|&id| self.get(id)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// A switch's literals and labels.
    fn cases(&self, function: &[Instruction], words: &[u32]) -> Vec<(u64, Id)> {
        let is_selector =
            |it: &&Instruction| it.words.get(1) == Some(&words[0]) && self.module.kind(it.words[0]).is_ok();
        let definition = function.iter().find(is_selector).or(self.module.globals.get(&words[0]));
        let is_wide =
            definition.is_some_and(|it| self.module.scalars(it.words[0]).is_ok_and(|it| it == [Type::Int(64)]));
        let size = 1 + usize::from(is_wide);
        words[2..].chunks_exact(size + 1).map(|case| (literal(&case[..size]), case[size])).collect()
    }

    fn targets(&self, function: &[Instruction], &Instruction { op, words }: &Instruction) -> Vec<Id> {
        match op {
            Code::Branch | Code::SelectionMerge => vec![words[0]],
            Code::LoopMerge => words[..2].to_vec(),
            Code::BranchConditional => vec![words[2], words[1]],
            Code::Switch => {
                self.cases(function, words).into_iter().rev().map(|case| case.1).chain([words[1]]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn translate_function(&mut self, id: Id) -> Result<()> {
        let (b, callee, code) = (self.b, self.callee(id)?, &self.module.functions[&id][..]);
        let mut blocks: Vec<_> = code.chunk_by(|_, next| next.op != Code::Label).collect();
        let mut parameters = callee.parameters.into_iter();
        for parameter in blocks.remove(0).iter().filter(|it| it.op == Code::FunctionParameter) {
            let (ty, id) = (parameter.words[0], parameter.words[1]);
            self.values.insert(id, Value { ty, registers: parameters.by_ref().take(self.module.cells(ty)?).collect() });
        }
        ensure!(!blocks.is_empty(), "an imported function is called");
        let numbers: FxHashMap<Id, usize> = blocks.iter().enumerate().map(|(at, it)| (it[0].words[0], at)).collect();
        // A merge block is visited first, and so comes last: after the code that breaks out of its loop.
        let edges = |block: &&[Instruction]| {
            block
                .iter()
                .flat_map(|it| self.targets(code, it))
                .map(|id| numbers.get(&id).copied())
                .collect::<Option<_>>()
        };
        let edges: Vec<Vec<usize>> = blocks.iter().map(edges).collect::<Option<_>>().context("a block is missing")?;
        let starts = blocks.iter().map(|block| (block[0].words[0], b.new_label())).collect();
        let mut flow = Flow { starts, arrivals: FxHashMap::default(), results: callee.results };
        b.place(callee.start);
        for block in order::reverse_postorder(&edges).into_iter().map(|index| blocks[index]) {
            let [label, body @ .., last] = block else { bail!("a block does not end") };
            b.place(flow.starts[&label.words[0]]);
            body.iter().try_for_each(|instruction| self.instruction(&mut flow, instruction))?;
            for target in self.targets(code, last) {
                for phi in blocks[numbers[&target]].iter().filter(|it| it.op == Code::Phi) {
                    let edge = phi.words[2..].chunks_exact(2).find(|edge| edge[1] == label.words[0]);
                    b.assign(&self.arrival(&mut flow, phi)?, &self.get(edge.context("a phi lacks an edge")?[0])?);
                }
            }
            self.end_block(&mut flow, code, last)?;
        }
        Ok(())
    }

    fn arrival(&self, flow: &mut Flow, phi: &Instruction) -> Result<Vec<Register>> {
        let cells = self.module.cells(phi.words[0])?;
        Ok(flow.arrivals.entry(phi.words[1]).or_insert_with(|| self.b.registers(cells)).clone())
    }

    fn end_block(&mut self, flow: &mut Flow, function: &[Instruction], last: &Instruction) -> Result<()> {
        let (b, words) = (self.b, last.words);
        match last.op {
            Code::Branch => b.jump(flow.starts[&words[0]]),
            Code::BranchConditional => {
                b.jump_if(self.one(words[0])?, flow.starts[&words[1]]);
                b.jump(flow.starts[&words[2]]);
            }
            Code::Switch => {
                let (ty, selector) = (self.scalar_type(words[0])?, self.one(words[0])?);
                for (value, target) in self.cases(function, words) {
                    b.jump_if(b.integer_by(Integer::Equal, ty, selector, value), flow.starts[&target]);
                }
                b.jump(flow.starts[&words[1]]);
            }
            Code::Return | Code::ReturnValue => {
                b.assign(&flow.results, &self.all(words)?);
                b.control(Op::Return);
            }
            Code::Unreachable => b.control(Op::Unreachable),
            _ => {
                self.instruction(flow, last)?;
                b.control(Op::Stop);
            }
        }
        Ok(())
    }

    fn instruction(&mut self, flow: &mut Flow, instruction: &Instruction) -> Result<()> {
        let &Instruction { op: code, words } = instruction;
        if matches!(code, Code::LoopMerge | Code::SelectionMerge)
            || self.write(code, words)?
            || self.act(code, words)?
        {
            return Ok(());
        }
        let (&[result_type, result, ref operands @ ..], Ok(types)) =
            (words, self.module.scalars(*words.first().unwrap_or(&0)))
        else {
            bail!("SPIR-V's Op{code:?} is not supported");
        };
        let registers = match code {
            Code::Phi => self.b.copy(&self.arrival(flow, instruction)?),
            _ => self.operation(&Operation { code, result_type, result, operands, types })?,
        };
        self.values.insert(result, Value { ty: result_type, registers });
        Ok(())
    }

    fn operation(&mut self, operation: &Operation) -> Result<Vec<Register>> {
        for family in [Self::composite, Self::read, Self::arithmetic, Self::image, Self::wave, Self::ask] {
            if let Some(results) = family(self, operation)? {
                return Ok(results);
            }
        }
        bail!("SPIR-V's Op{:?} is not supported", operation.code)
    }

    /// The cells that a path of literal indices leads to.
    fn cells_at(&self, ty: Id, path: &[u32]) -> Result<std::ops::Range<usize>> {
        let step = |(first, ty), &index| self.module.part(ty, index).map(|(offset, part)| (first + offset, part));
        let (first, part) = path.iter().try_fold((0, ty), step)?;
        Ok(first..first + self.module.cells(part)?)
    }

    fn composite(&mut self, operation: &Operation) -> Result<Option<Vec<Register>>> {
        let (b, x) = (self.b, operation.operands);
        Ok(Some(match operation.code {
            Code::Undef => vec![b.undefined(); operation.types.len()],
            Code::CopyObject | Code::CopyLogical | Code::CompositeConstruct => {
                self.layouts.extend(x.first().and_then(|id| self.layouts.get(id)).map(|&it| (operation.result, it)));
                self.all(x)?
            }
            Code::CompositeExtract => {
                let whole = self.value(x[0])?;
                whole.registers.get(self.cells_at(whole.ty, &x[1..])?).context("a value has no such part")?.to_vec()
            }
            Code::CompositeInsert => {
                let (mut whole, cells) = (self.get(x[1])?, self.cells_at(operation.result_type, &x[2..])?);
                ensure!(cells.end <= whole.len(), "a value has no such part");
                whole.splice(cells, self.get(x[0])?);
                whole
            }
            Code::VectorShuffle => {
                let both = self.all(&x[..2])?;
                x[2..].iter().map(|&lane| both.get(lane as usize).copied().unwrap_or(b.undefined())).collect()
            }
            Code::VectorExtractDynamic => vec![b.pick(&self.get(x[0])?, self.one(x[1])?)],
            Code::VectorInsertDynamic => b.replace(&self.get(x[0])?, self.one(x[1])?, self.one(x[2])?),
            Code::Select => {
                let sides = self.get(x[1])?.into_iter().zip(self.get(x[2])?);
                sides.zip(self.get(x[0])?.into_iter().cycle()).map(|((x, y), it)| b.select(it, x, y)).collect()
            }
            Code::FunctionCall => {
                let callee = self.callee(x[0])?;
                b.assign(&callee.parameters, &self.all(&x[1..])?);
                b.call(callee.start);
                b.copy(&callee.results)
            }
            Code::ExtInst | Code::ExtInstWithForwardRefsKHR => self.extended(operation)?,
            _ => return Ok(None),
        }))
    }
}
