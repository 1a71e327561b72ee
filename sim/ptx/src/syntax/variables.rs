//! Declarations of variables, registers and parameters.

use super::lexer::{Lexer, Parsed};
use super::{Initial, Literal, Variable};
use crate::types::{Type, parse_space};

/// Larger than any GPU's memory, and small enough that sums of sizes cannot overflow.
const MAX_VARIABLE: u64 = 1 << 38;
const MAX_ALIGN: u64 = 1 << 24;
/// For nested braces, whose short rows cost memory that the text does not show.
const MAX_PADDED: u64 = 1 << 20;
const MAX_RANK: usize = 32;

pub fn parameters<'a>(lexer: &mut Lexer<'a>) -> Parsed<Vec<Variable<'a>>> {
    if !lexer.eat("(") {
        return Ok(Vec::new());
    }
    lexer.list(")", |lexer| {
        if !matches!(lexer.token, ".param" | ".reg") {
            return lexer.expected("`.param`");
        }
        let common = qualifiers(lexer)?;
        declarator(lexer, &common)
    })
}

/// One declaration, from its state space to its semicolon.
pub fn variables<'a>(lexer: &mut Lexer<'a>, is_extern: bool) -> Parsed<Vec<Variable<'a>>> {
    let mut common = qualifiers(lexer)?;
    common.is_extern = is_extern;
    lexer.list(";", |lexer| declarator(lexer, &common))
}

/// What comes before the names, as a variable that has none. Its size is that of one vector.
fn qualifiers<'a>(lexer: &mut Lexer) -> Parsed<Variable<'a>> {
    let space = parse_space(&lexer.advance()[1..]);
    let (mut element, mut vector, mut align) = (None, 1, 1);
    // After `.ptr`, qualifiers describe what the parameter points to.
    let (mut of_pointee, mut is_b128) = (false, false);
    while let Some(word) = lexer.token.strip_prefix('.') {
        lexer.advance();
        match word {
            "align" => match lexer.integer()? {
                _ if of_pointee => {}
                value if value.is_power_of_two() && value <= MAX_ALIGN => align = value,
                value => return lexer.error(format!("{value} is not a usable alignment")),
            },
            "ptr" => of_pointee = true,
            "v2" => vector = 2,
            "v4" => vector = 4,
            "b128" => (element, vector, is_b128) = (Some(Type::U64), 2, true),
            "attribute" => _ = lexer.raw_until(')'),
            "texref" | "samplerref" | "surfref" => element = Some(Type::U64),
            _ if of_pointee && parse_space(word).is_some() => {}
            _ => match Type::parse(word) {
                Some(ty) => element = Some(ty),
                None => return lexer.error(format!("`.{word}` is not a type")),
            },
        }
    }
    let Some(element) = element else {
        return lexer.expected("a type");
    };
    Ok(Variable {
        name: "",
        line: 0,
        space,
        is_extern: false,
        element,
        is_b128,
        is_spilled: false,
        align: align.max(element.bytes() * vector),
        bytes: element.bytes() * vector,
        family: None,
        initial: Vec::new(),
    })
}

fn declarator<'a>(lexer: &mut Lexer<'a>, common: &Variable<'a>) -> Parsed<Variable<'a>> {
    let (element, vector) = (common.element, common.bytes / common.element.bytes());
    let line = lexer.line;
    let name = lexer.name()?;
    let mut family = None;
    if lexer.eat("<") {
        family = Some(lexer.integer()?);
        lexer.expect(">")?;
    }
    let (mut is_open, mut extents) = (false, Vec::new());
    while lexer.eat("[") {
        if lexer.token == "]" {
            is_open = true;
            extents.push(1);
        } else {
            extents.push(lexer.integer()?);
        }
        lexer.expect("]")?;
    }
    extents.extend((vector > 1).then_some(vector));
    let bytes = (extents.iter()).fold(element.bytes(), |bytes, &it| bytes.saturating_mul(it));
    let mut initial = Vec::new();
    if lexer.eat("=") {
        initialiser(lexer, &extents, &mut initial)?;
    }
    let initialised = initial.len() as u64 * element.bytes();
    let bytes = if is_open { initialised } else { bytes };
    if bytes > MAX_VARIABLE {
        return lexer.error(format!("`{name}` is too large"));
    }
    if initialised > bytes {
        return lexer.error(format!("`{name}` has more initialisers than elements"));
    }
    Ok(Variable {
        name,
        line,
        bytes,
        family,
        initial,
        ..*common
    })
}

/// Adds the elements of an array with these `extents`. As in C, a row may be short or lack its braces.
fn initialiser<'a>(
    lexer: &mut Lexer<'a>,
    extents: &[u64],
    initial: &mut Vec<Initial<'a>>,
) -> Parsed<()> {
    if !lexer.eat("{") {
        initial.push(element(lexer)?);
        return Ok(());
    }
    let inner = extents.get(1..).unwrap_or_default();
    let row = inner.iter().copied().fold(1, u64::saturating_mul);
    let item = |lexer: &mut Lexer<'a>| {
        if lexer.token != "{" {
            return initialiser(lexer, &[], initial);
        }
        let end = row.saturating_add(initial.len() as u64);
        if inner.is_empty() || inner.len() > MAX_RANK {
            return lexer.error("the braces nest too deeply");
        } else if end > MAX_PADDED {
            return lexer.error("the array is too large for nested braces");
        }
        initialiser(lexer, inner, initial)?;
        if initial.len() as u64 > end {
            return lexer.error("a row has more initialisers than elements");
        }
        initial.resize_with(end as usize, || Initial::Literal(Literal::Integer(0)));
        Ok(())
    };
    lexer.list("}", item).map(drop)
}

fn element<'a>(lexer: &mut Lexer<'a>) -> Parsed<Initial<'a>> {
    if lexer.at_name() {
        return address(lexer, u64::MAX);
    }
    match lexer.literal()? {
        Literal::Integer(mask @ 1..) if lexer.eat("(") => {
            let part = address(lexer, mask)?;
            lexer.expect(")")?;
            Ok(part)
        }
        literal => Ok(Initial::Literal(literal)),
    }
}

fn address<'a>(lexer: &mut Lexer<'a>, mask: u64) -> Parsed<Initial<'a>> {
    let mut symbol = lexer.name()?;
    let generic = symbol == "generic" && lexer.eat("(");
    if generic {
        symbol = lexer.name()?;
        lexer.expect(")")?;
    }
    Ok(Initial::Address {
        symbol,
        generic,
        offset: lexer.offset()?,
        mask,
    })
}
