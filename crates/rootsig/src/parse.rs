//! The grammar of the text form.

use hlslc_interface::RegisterClass;

use crate::lexer::Lexer;
use crate::names::{self, Names};
use crate::{APPEND, Parameter, ParameterKind, Range, RootSignature, Scope, Slot, StaticSampler, Version};

/// The keyword of each class of descriptor. Only a table can hold the last.
const DESCRIPTORS: [(&str, RegisterClass); 4] = [
    ("CBV", RegisterClass::ConstantBuffer),
    ("SRV", RegisterClass::ShaderResource),
    ("UAV", RegisterClass::UnorderedAccess),
    ("Sampler", RegisterClass::Sampler),
];

pub fn parse(text: &str, version: Version, scope: Scope) -> Result<RootSignature, String> {
    let mut lexer = Lexer::new(text);
    let (mut flags, mut parameters, mut samplers) = (None, Vec::new(), Vec::new());
    while !lexer.peek().is_empty() {
        if lexer.eat("RootFlags") {
            lexer.expect("(")?;
            if flags.replace(lexer.flags(&names::ROOT_FLAGS)?).is_some() {
                return Err("RootFlags is given twice".into());
            }
            lexer.expect(")")?;
        } else if lexer.eat("StaticSampler") {
            samplers.push(static_sampler(&mut lexer)?);
        } else if lexer.eat("RootConstants") {
            parameters.push(constants(&mut lexer)?);
        } else if lexer.eat("DescriptorTable") {
            parameters.push(table(&mut lexer, version)?);
        } else if let Some(&(keyword, class)) = DESCRIPTORS[..3].iter().find(|(keyword, _)| lexer.eat(keyword)) {
            parameters.push(descriptor(&mut lexer, keyword, class, version)?);
        } else {
            return Err(lexer.expected("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler"));
        }
        if !lexer.peek().is_empty() {
            lexer.expect(",")?;
        }
    }
    let mut flags = flags.unwrap_or(0);
    match scope {
        Scope::Global if flags & names::LOCAL != 0 => {
            return Err("a global root signature cannot have the flag LOCAL_ROOT_SIGNATURE".into());
        }
        Scope::Local => flags |= names::LOCAL,
        _ => {}
    }
    Ok(RootSignature { version, flags, parameters, samplers })
}

/// Reads `(b0, space = 1, key = value, ...)`, in any order. `value` reads the value of one of `keys`.
fn arguments(
    lexer: &mut Lexer,
    keyword: &str,
    class: RegisterClass,
    keys: &[&str],
    mut value: impl FnMut(&mut Lexer, &str) -> Result<(), String>,
) -> Result<Slot, String> {
    let (mut register, mut space, mut seen) = (None, 0, Vec::new());
    let wanted = || format!("a '{}' register", class.letter());
    lexer.expect("(")?;
    loop {
        let key = keys.iter().copied().chain(["space"]).find(|key| lexer.eat(key));
        if let Some(key) = key {
            lexer.expect("=")?;
            if key == "space" { space = lexer.integer()? } else { value(lexer, key)? }
        } else if let Some(number) = lexer.peek().strip_prefix(class.letter()).and_then(|number| number.parse().ok()) {
            register = Some(number);
            lexer.advance();
        } else {
            return Err(lexer.expected(&format!("{} or one of {}, space in {keyword}", wanted(), keys.join(", "))));
        }
        if seen.contains(&key) {
            return Err(format!("{} is given twice in {keyword}", key.unwrap_or("the register")));
        }
        seen.push(key);
        if !lexer.eat(",") {
            lexer.expect(")")?;
            return Ok(Slot {
                class,
                register: register.ok_or_else(|| format!("{keyword} needs {}", wanted()))?,
                space,
            });
        }
    }
}

fn descriptor_flags(lexer: &mut Lexer, names: &Names, version: Version) -> Result<u32, String> {
    if version == Version::V1_0 { Err("descriptor flags need version 1.1".into()) } else { lexer.flags(names) }
}

fn constants(lexer: &mut Lexer) -> Result<Parameter, String> {
    let (mut count, mut visibility) = (None, names::VISIBLE_TO_ALL);
    let keys = ["num32BitConstants", "visibility"];
    let slot = arguments(lexer, "RootConstants", RegisterClass::ConstantBuffer, &keys, |lexer, key| {
        match key {
            "visibility" => visibility = lexer.name(&names::VISIBILITY)?,
            _ => count = Some(lexer.integer()?),
        }
        Ok(())
    })?;
    let count = count.ok_or("RootConstants needs num32BitConstants")?;
    Ok(Parameter { visibility, kind: ParameterKind::Constants { slot, count } })
}

fn descriptor(lexer: &mut Lexer, keyword: &str, class: RegisterClass, version: Version) -> Result<Parameter, String> {
    let (mut flags, mut visibility) = (0, names::VISIBLE_TO_ALL);
    let slot = arguments(lexer, keyword, class, &["flags", "visibility"], |lexer, key| {
        match key {
            "visibility" => visibility = lexer.name(&names::VISIBILITY)?,
            _ => flags = descriptor_flags(lexer, &names::DESCRIPTOR_FLAGS, version)?,
        }
        Ok(())
    })?;
    Ok(Parameter { visibility, kind: ParameterKind::Descriptor { slot, flags } })
}

fn table(lexer: &mut Lexer, version: Version) -> Result<Parameter, String> {
    let (mut ranges, mut visibility) = (Vec::new(), None);
    lexer.expect("(")?;
    loop {
        if lexer.eat("visibility") {
            lexer.expect("=")?;
            if visibility.replace(lexer.name(&names::VISIBILITY)?).is_some() {
                return Err("visibility is given twice in DescriptorTable".into());
            }
        } else if let Some(&(keyword, class)) = DESCRIPTORS.iter().find(|(keyword, _)| lexer.eat(keyword)) {
            ranges.push(range(lexer, keyword, class, version)?);
        } else {
            return Err(lexer.expected("CBV, SRV, UAV, Sampler or visibility in DescriptorTable"));
        }
        if !lexer.eat(",") {
            lexer.expect(")")?;
            let visibility = visibility.unwrap_or(names::VISIBLE_TO_ALL);
            return Ok(Parameter { visibility, kind: ParameterKind::Table(ranges) });
        }
    }
}

fn range(lexer: &mut Lexer, keyword: &str, class: RegisterClass, version: Version) -> Result<Range, String> {
    let (mut count, mut flags, mut offset) = (1, 0, APPEND);
    let first = arguments(lexer, keyword, class, &["numDescriptors", "offset", "flags"], |lexer, key| {
        match key {
            "numDescriptors" => count = lexer.integer_or("unbounded")?,
            "offset" => offset = lexer.integer_or("DESCRIPTOR_RANGE_OFFSET_APPEND")?,
            _ => flags = descriptor_flags(lexer, &names::RANGE_FLAGS, version)?,
        }
        Ok(())
    })?;
    Ok(Range { first, count, flags, offset })
}

/// Anisotropic, wrapping, comparing by less-or-equal, with an opaque white border.
const DEFAULT_SAMPLER: StaticSampler = StaticSampler {
    filter: 0x55,
    address: [1; 3],
    mip_bias: 0.0,
    max_anisotropy: 16,
    comparison: 4,
    border_color: 2,
    min_lod: 0.0,
    max_lod: f32::MAX,
    slot: Slot { class: RegisterClass::Sampler, register: 0, space: 0 },
    visibility: names::VISIBLE_TO_ALL,
};

fn static_sampler(lexer: &mut Lexer) -> Result<StaticSampler, String> {
    let mut sampler = DEFAULT_SAMPLER;
    let keys = [
        "filter",
        "addressU",
        "addressV",
        "addressW",
        "mipLODBias",
        "maxAnisotropy",
        "comparisonFunc",
        "borderColor",
        "minLOD",
        "maxLOD",
        "visibility",
    ];
    let slot = arguments(lexer, "StaticSampler", RegisterClass::Sampler, &keys, |lexer, key| {
        match key {
            "filter" => sampler.filter = lexer.read("a filter", names::filter)?,
            "addressU" => sampler.address[0] = lexer.name(&names::ADDRESS_MODE)?,
            "addressV" => sampler.address[1] = lexer.name(&names::ADDRESS_MODE)?,
            "addressW" => sampler.address[2] = lexer.name(&names::ADDRESS_MODE)?,
            "mipLODBias" => sampler.mip_bias = lexer.float()?,
            "maxAnisotropy" => sampler.max_anisotropy = lexer.integer()?,
            "comparisonFunc" => sampler.comparison = lexer.name(&names::COMPARISON)?,
            "borderColor" => sampler.border_color = lexer.name(&names::BORDER_COLOR)?,
            "minLOD" => sampler.min_lod = lexer.float()?,
            "maxLOD" => sampler.max_lod = lexer.float()?,
            _ => sampler.visibility = lexer.name(&names::VISIBILITY)?,
        }
        Ok(())
    })?;
    Ok(StaticSampler { slot, ..sampler })
}
