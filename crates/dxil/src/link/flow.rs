//! Finds a place in structured control flow for each basic block, without copying any.
//!
//! A block with one way in goes where the jump is. Any other *follows* a construct, which its jumps leave: that of its
//! dominator's branch, or the outermost loop that it is reached from and is not part of.

use hlslc_bitcode::{Instruction, Operation};

use super::{Linked, Sound};

#[derive(Clone, Default)]
pub struct Block {
    predecessors: Vec<usize>,
    /// Its position in reverse postorder, if it can be reached.
    pub rank: Option<usize>,
    dominator: usize,
    pub is_header: bool,
    pub is_follower: bool,
    /// The header of the innermost loop around it. A header is not around itself.
    outer: Option<usize>,
    /// Each in the order of ranks.
    pub after_branch: Vec<usize>,
    pub after_loop: Vec<usize>,
}

pub struct Flow {
    pub blocks: Vec<Block>,
}

/// Each once.
pub fn successors(block: &[Instruction]) -> Vec<usize> {
    let mut targets = match block.last().map(|last| &last.operation) {
        Some(&Operation::Jump(target)) => vec![target],
        Some(&Operation::Branch { if_true, if_false, .. }) => vec![if_true, if_false],
        Some(Operation::Switch { default, cases, .. }) => cases.iter().map(|case| case.1).chain([*default]).collect(),
        _ => Vec::new(),
    };
    targets.sort_unstable();
    targets.dedup();
    targets
}

impl Flow {
    pub fn new(code: &[&[Instruction]]) -> Linked<Flow> {
        let mut flow = Flow { blocks: vec![Block::default(); code.len()] };
        let order = flow.rank(code).sound()?;
        flow.find_dominators(&order);
        for &header in order.iter().rev() {
            flow.find_loop(header)?;
        }
        order.iter().skip(1).for_each(|&block| flow.place(block));
        Ok(flow)
    }

    fn rank(&mut self, code: &[&[Instruction]]) -> Option<Vec<usize>> {
        let (mut order, mut path) = (Vec::new(), vec![(0, successors(code.first()?))]);
        while let Some((block, rest)) = path.last_mut() {
            let Some(next) = rest.pop() else {
                order.extend(path.pop().map(|done| done.0));
                continue;
            };
            let predecessors = &mut self.blocks.get_mut(next).filter(|_| next != 0)?.predecessors;
            predecessors.push(*block);
            if predecessors.len() == 1 {
                path.push((next, successors(code[next])));
            }
        }
        order.reverse();
        order.iter().enumerate().for_each(|(rank, &block)| self.blocks[block].rank = Some(rank));
        Some(order)
    }

    pub fn goes_back(&self, from: usize, to: usize) -> bool {
        self.blocks[to].rank <= self.blocks[from].rank
    }

    fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let later = if self.goes_back(a, b) { &mut a } else { &mut b };
            *later = self.blocks[*later].dominator;
        }
        a
    }

    fn forward_predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.blocks[block].predecessors.iter().copied().filter(move |&from| !self.goes_back(from, block))
    }

    /// The blocks that jump back to a header.
    pub fn latches(&self, header: usize) -> impl Iterator<Item = usize> {
        self.blocks[header].predecessors.iter().copied().filter(move |&from| self.goes_back(from, header))
    }

    /// In a reducible graph, the edges that go back make no difference.
    fn find_dominators(&mut self, order: &[usize]) {
        for &block in order {
            let dominator = self.forward_predecessors(block).reduce(|a, b| self.common_dominator(a, b));
            self.blocks[block].dominator = dominator.unwrap_or(0);
        }
    }

    /// The loops inside this one have been found already.
    fn find_loop(&mut self, header: usize) -> Linked<()> {
        let mut work: Vec<_> = self.latches(header).collect();
        self.blocks[header].is_header = !work.is_empty();
        while let Some(mut block) = work.pop() {
            while let Some(outer) = self.blocks[block].outer {
                block = outer;
            }
            if block != header {
                if self.goes_back(header, block) {
                    return Err("it has a loop with two ways in, which DXIL does not allow".into());
                }
                self.blocks[block].outer = Some(header);
                work.extend(self.forward_predecessors(block));
            }
        }
        Ok(())
    }

    /// The headers of the loops that a block is part of, innermost first.
    fn loops(&self, block: usize) -> impl Iterator<Item = usize> {
        let innermost = if self.blocks[block].is_header { Some(block) } else { self.blocks[block].outer };
        std::iter::successors(innermost, |&header| self.blocks[header].outer)
    }

    /// The outermost loop that has `from` and lacks `to`.
    pub fn loop_left(&self, from: usize, to: usize) -> Option<usize> {
        self.loops(from).take_while(|&header| self.loops(to).all(|other| other != header)).last()
    }

    fn place(&mut self, block: usize) {
        let dominator = self.blocks[block].dominator;
        match self.loop_left(dominator, block) {
            Some(header) => self.blocks[header].after_loop.push(block),
            None if self.forward_predecessors(block).count() > 1 => self.blocks[dominator].after_branch.push(block),
            None => return,
        }
        self.blocks[block].is_follower = true;
    }
}
