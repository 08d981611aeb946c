//! Reads any LLVM bitstream into a tree of blocks and records, expanding abbreviations.

use rustc_hash::FxHashMap;

const BLOCK_INFO: u32 = 0;
const DEEPEST_BLOCK: usize = 8;

pub struct Record {
    pub code: u32,
    pub operands: Vec<u64>,
}

impl Record {
    pub fn get(&self, index: usize) -> Option<u64> {
        self.operands.get(index).copied()
    }

    pub fn word(&self, index: usize) -> Option<u32> {
        self.get(index)?.try_into().ok()
    }

    /// The operands from one on, as characters.
    pub fn text(&self, first: usize) -> String {
        let bytes: Vec<_> = self.operands.iter().skip(first).map(|&character| character as u8).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[derive(Default)]
pub struct Block {
    pub id: u32,
    pub records: Vec<Record>,
    pub blocks: Vec<Block>,
}

impl Block {
    /// The records of every block of one kind directly inside this one.
    pub fn records_in(&self, id: u32) -> impl Iterator<Item = &Record> {
        self.blocks.iter().filter(move |block| block.id == id).flat_map(|block| &block.records)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Array,
    Character,
}

type Abbreviation = Vec<Encoding>;

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    shared: FxHashMap<u32, Vec<Abbreviation>>,
    /// Literals take no bits, so without a limit a small file could stand for any number of operands.
    operands_left: u64,
}

/// The first block of a bitcode file, which is its module.
pub fn read(bytes: &[u8]) -> Option<Block> {
    let bytes = bytes.strip_prefix(b"BC\xc0\xde")?;
    let mut reader = Reader { bytes, position: 0, shared: FxHashMap::default(), operands_left: 8 * bytes.len() as u64 };
    (reader.fixed(2)? == 1).then(|| reader.block(0))?
}

impl Reader<'_> {
    fn fixed(&mut self, width: u32) -> Option<u64> {
        let (start, end) = (self.position, self.position + width as usize);
        let bytes = self.bytes.get(start / 8..end.div_ceil(8)).filter(|_| width <= 32)?;
        self.position = end;
        Some(bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)) >> (start % 8) & ((1 << width) - 1))
    }

    fn variable(&mut self, width: u32) -> Option<u64> {
        let payload = width.checked_sub(1).filter(|bits| (1..32).contains(bits))?;
        let mut value = 0;
        for shift in (0..64).step_by(payload as usize) {
            let chunk = self.fixed(width)?;
            value |= (chunk & ((1 << payload) - 1)) << shift;
            if chunk >> payload == 0 {
                return Some(value);
            }
        }
        None
    }

    fn small(&mut self, width: u32) -> Option<u32> {
        self.variable(width)?.try_into().ok()
    }

    fn spend(&mut self, operands: u64) -> Option<()> {
        self.operands_left = self.operands_left.checked_sub(operands)?;
        Some(())
    }

    fn block(&mut self, depth: usize) -> Option<Block> {
        let (id, width) = (self.small(8)?, self.small(4).filter(|&width| width >= 2 && depth < DEEPEST_BLOCK)?);
        self.position = self.position.next_multiple_of(32) + 32;
        let (mut block, mut own, mut described) = (Block { id, ..Block::default() }, Vec::new(), BLOCK_INFO);
        loop {
            match self.fixed(width)? as usize {
                0 => {
                    self.position = self.position.next_multiple_of(32);
                    return Some(block);
                }
                1 => block.blocks.push(self.block(depth + 1)?),
                2 => {
                    let abbreviation = self.abbreviation()?;
                    (if id == BLOCK_INFO { self.shared.entry(described).or_default() } else { &mut own })
                        .push(abbreviation);
                }
                3 => {
                    let (code, count) = (self.small(6)?, self.variable(6)?);
                    let record =
                        Record { code, operands: (0..count).map(|_| self.variable(6)).collect::<Option<_>>()? };
                    if id == BLOCK_INFO && code == 1 {
                        described = record.word(0)?;
                    }
                    block.records.push(record);
                }
                number => {
                    let shared = self.shared.get(&id).map_or(&[][..], Vec::as_slice);
                    let abbreviation = shared.get(number - 4).or_else(|| own.get(number - 4 - shared.len()))?.clone();
                    block.records.push(self.abbreviated(&abbreviation)?);
                }
            }
        }
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        let encoding = |this: &mut Self| match this.fixed(1)? {
            1 => Some(Encoding::Literal(this.variable(8)?)),
            _ => match this.fixed(3)? {
                1 => Some(Encoding::Fixed(this.small(5)?)),
                2 => Some(Encoding::Variable(this.small(5)?)),
                3 => Some(Encoding::Array),
                4 => Some(Encoding::Character),
                _ => None,
            },
        };
        (0..self.variable(5)?).map(|_| encoding(self)).collect()
    }

    fn scalar(&mut self, encoding: Encoding) -> Option<u64> {
        const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match encoding {
            Encoding::Literal(value) => Some(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Character => Some(CHARACTERS[self.fixed(6)? as usize].into()),
            Encoding::Array => None,
        }
    }

    fn abbreviated(&mut self, abbreviation: &[Encoding]) -> Option<Record> {
        self.spend(abbreviation.len() as u64)?;
        let (scalars, element) = match abbreviation {
            [scalars @ .., Encoding::Array, element] => (scalars, Some(*element)),
            scalars => (scalars, None),
        };
        let mut operands: Vec<_> = scalars.iter().map(|&encoding| self.scalar(encoding)).collect::<Option<_>>()?;
        if let Some(element) = element {
            let count = self.variable(6)?;
            self.spend(count)?;
            for _ in 0..count {
                operands.push(self.scalar(element)?);
            }
        }
        let code = (*operands.first()?).try_into().ok()?;
        operands.remove(0);
        Some(Record { code, operands })
    }
}
