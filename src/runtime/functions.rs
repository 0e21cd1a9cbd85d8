//! Which functions a script can call: Rhai's standard library and rhook's natives.
//!
//! Registering all of them costs as much as the rest of an event. Rhai's lazy lookup costs more, as
//! it searches all of them anew in each call into a module. So a script gets those that it names.

use crate::api;
use rhai::packages::*;
use rhai::{AST, Module};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const WORD_SLOTS: usize = 4096;
const IMPLICIT: usize = WORD_SLOTS;

pub struct Functions {
    /// Apart, as their many binary operators are for `f32`, which no script can make.
    numbers: Group,
    others: Group,
}

struct Group {
    module: Rc<Module>,
    /// The slot of the word that names each function, in the order in which Rhai lists them.
    /// An implicit function has the slot [`IMPLICIT`].
    slots: Vec<u16>,
}

impl Functions {
    /// Also gives those that Rhai and the natives call although no script names them.
    pub fn new() -> (Self, Module) {
        let (mut numbers, mut others) = (Module::new(), Module::new());
        ArithmeticPackage::init(&mut numbers);
        LogicPackage::init(&mut numbers);
        for init in [
            LanguageCorePackage::init,
            BasicStringPackage::init,
            BasicIteratorPackage::init,
            BasicFnPackage::init,
            BitFieldPackage::init,
            BasicMathPackage::init,
            BasicArrayPackage::init,
            BasicBlobPackage::init,
            BasicMapPackage::init,
            BasicTimePackage::init,
            MoreStringPackage::init,
        ] {
            init(&mut others);
        }
        for manifest in api::manifests() {
            others.combine_manifest(manifest);
        }
        let mut ast = AST::empty();
        let numbers = Group::new(numbers, &mut ast, |arity| arity == 1);
        let others = Group::new(others, &mut ast, |_| true);
        let lib = ast.shared_lib().clone();
        drop(ast);
        let mut implicit = Rc::unwrap_or_clone(lib);
        api::manifests().for_each(|manifest| manifest.init_eager(&mut implicit));
        (Self { numbers, others }, implicit)
    }

    pub fn all(&self) -> Module {
        let mut module = Module::clone(&self.numbers.module);
        module.merge(&self.others.module).register_lazy_functions();
        module
    }

    /// Gives `ast` the functions and properties that are words of its `source`, and a few more.
    pub fn supply(&self, ast: &mut AST, source: &str) {
        let mut is_named = [false; WORD_SLOTS + 1];
        let words = source.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        for word in words.filter(|word| !word.is_empty()) {
            is_named[slot(word)] = true;
            if word == b"Fn" {
                // It can compute any name.
                is_named[..WORD_SLOTS].fill(true);
                break;
            }
        }
        for Group { module, slots } in [&self.numbers, &self.others] {
            let next = Cell::new(0);
            if slots.iter().any(|slot| is_named[usize::from(*slot)]) {
                add(ast, module, |_, _| is_named[usize::from(slots[next.replace(next.get() + 1)])]);
            }
        }
    }
}

impl Group {
    /// Goes through the functions once, and gives `implicit` those of them whose arity `is_needed`.
    fn new(module: Module, implicit: &mut AST, is_needed: fn(usize) -> bool) -> Self {
        let (module, slots) = (Rc::new(module), RefCell::new(Vec::with_capacity(1024)));
        add(implicit, &module, |name, arity| {
            let is_implicit = api::is_implicit(name) || name == "contains";
            let word = name.strip_prefix("get$").or_else(|| name.strip_prefix("set$")).unwrap_or(name);
            slots.borrow_mut().push(if is_implicit { IMPLICIT } else { slot(word.as_bytes()) } as u16);
            is_implicit && is_needed(arity)
        });
        Self { module, slots: slots.into_inner() }
    }
}

fn slot(word: &[u8]) -> usize {
    word.iter().fold(0_usize, |sum, byte| sum.wrapping_mul(31).wrapping_add(usize::from(*byte))) % WORD_SLOTS
}

/// Registers the functions that `is_wanted` picks by name and arity. Rhai filters only this way.
fn add(ast: &mut AST, from: &Rc<Module>, is_wanted: impl Fn(&str, usize) -> bool) {
    ast.combine_filtered(AST::new_from_module(from.clone()), |_, _, _, name, arity| is_wanted(name, arity));
}
