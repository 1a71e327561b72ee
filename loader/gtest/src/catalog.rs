//! The tests of an image, put together from its declarations.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use gpuc_proto::testing::Kind;

use crate::attributes::Attributes;
use crate::device::GridRequest;
use crate::log::Item;

/// A function on the device, and its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub function: u64,
    pub argument: u64,
}

impl Call {
    /// `None` for a null function.
    fn new(function: u64, argument: u64) -> Option<Self> {
        (function != 0).then_some(Self { function, argument })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooks {
    pub set_up: Option<Call>,
    pub tear_down: Option<Call>,
}

impl Hooks {
    fn new(set_up: u64, tear_down: u64, argument: u64) -> Self {
        Self {
            set_up: Call::new(set_up, argument),
            tear_down: Call::new(tear_down, argument),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub value_param: Option<String>,
    pub body: Option<Call>,
    /// For a test that has no body, why it fails.
    pub error: Option<String>,
    pub after: Vec<Call>,
    pub grid: GridRequest,
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub name: String,
    pub type_param: Option<String>,
    pub hooks: Hooks,
    pub tests: Vec<Test>,
}

impl Suite {
    pub fn is_for_death_tests(&self) -> bool {
        self.name.ends_with("DeathTest") || self.name.contains("DeathTest/")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub suites: Vec<Suite>,
    pub environments: Vec<Hooks>,
    /// What passes events on, in an image that uses `UnitTest`.
    pub observer: Option<Call>,
}

/// An `INSTANTIATE_TEST_SUITE_P`, and the parameters that it has given.
pub struct Instantiation {
    pub generator: Item,
    pub parameters: Vec<Item>,
}

impl Catalog {
    /// The order is GoogleTest's: as declared, with death tests first and parameterised suites last.
    pub fn new(
        declarations: &[Item],
        instantiations: &[Instantiation],
        check_grid: &dyn Fn(GridRequest) -> Result<()>,
    ) -> Result<Self> {
        let of_kind = |kind| declarations.iter().filter(move |item| item.kind == kind);
        let mut builder = Builder {
            suites: Vec::new(),
            indices: HashMap::new(),
            names: HashSet::new(),
            attributes: Attributes::new(declarations)?,
            check_grid,
        };
        for item in of_kind(Kind::Test) {
            let suite = match item.operand_count() {
                0 => item.part(0).to_owned(),
                _ => format!("{}/{}", item.part(0), item.operand(0)),
            };
            builder.add(prefixed(&item.operand(2), &suite), item, None)?;
        }

        let mut seen = HashSet::new();
        let firsts = declarations.iter().filter(|item| {
            matches!(item.kind, Kind::Pattern | Kind::Generator) && seen.insert(item.part(0))
        });
        let mut empty = Vec::new();
        for first in firsts {
            let is_ours = |item: &Item| item.part(0) == first.part(0);
            let before = builder.names.len();
            for pattern in of_kind(Kind::Pattern).filter(|item| is_ours(item)) {
                for instance in instantiations.iter().filter(|it| is_ours(&it.generator)) {
                    builder.instantiate(pattern, instance)?;
                }
            }
            if builder.names.len() == before && !of_kind(Kind::MayBeEmpty).any(is_ours) {
                empty.push(first);
            }
        }
        for list in of_kind(Kind::TypedSuite) {
            let is_ours = |item: &Item| item.part(0) == list.part(0);
            for pattern in of_kind(Kind::TypedPattern).filter(|item| is_ours(item)) {
                let mut lists = of_kind(Kind::TypedSuite).filter(|item| is_ours(item));
                let has_it = |name: &str| name.trim() == pattern.part(1);
                ensure!(
                    lists.any(|list| list.part(1).split(',').any(has_it)),
                    "{}: REGISTER_TYPED_TEST_SUITE_P leaves out {}, which would never run",
                    list.location(),
                    pattern.part(1)
                );
            }
            let is_used = of_kind(Kind::Test)
                .chain(of_kind(Kind::MayBeEmpty))
                .any(is_ours);
            if !is_used && seen.insert(list.part(0)) {
                empty.push(list);
            }
        }
        // They run as they are written, in whatever order they were registered.
        for suite in &mut builder.suites {
            if suite.type_param.is_some() {
                (suite.tests).sort_by_key(|test| (test.file.clone(), test.line));
            }
        }
        builder.add_failures_for_empty(&empty);
        (builder.suites).sort_by_key(|suite| !suite.is_for_death_tests());

        let hooks = |item: &Item| Hooks::new(item.number(0), item.number(1), item.number(2));
        Ok(Self {
            suites: builder.suites,
            environments: of_kind(Kind::Environment).map(hooks).collect(),
            observer: of_kind(Kind::Observer).find_map(|item| Call::new(item.number(0), 0)),
        })
    }

    pub fn full_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.suites.iter().flat_map(|suite| {
            let tests = suite.tests.iter();
            tests.map(|test| (suite.name.as_str(), test.name.as_str()))
        })
    }
}

struct Builder<'a> {
    suites: Vec<Suite>,
    /// The index of each suite, by its name.
    indices: HashMap<String, usize>,
    names: HashSet<String>,
    attributes: Attributes<'a>,
    check_grid: &'a dyn Fn(GridRequest) -> Result<()>,
}

impl<'a> Builder<'a> {
    fn instantiate(&mut self, pattern: &'a Item, instance: &Instantiation) -> Result<()> {
        let suite = prefixed(instance.generator.part(1), pattern.part(0));
        for parameter in &instance.parameters {
            let name = parameter.operand(0);
            let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
            ensure!(
                !name.is_empty() && name.bytes().all(is_word),
                "{}: a parameter is named {name:?}; use only letters, digits and `_`",
                instance.generator.location()
            );
            self.add(suite.clone(), pattern, Some(parameter))?;
        }
        Ok(())
    }

    fn add(&mut self, suite: String, item: &'a Item, parameter: Option<&Item>) -> Result<()> {
        let name = match parameter {
            Some(parameter) => format!("{}/{}", item.part(1), parameter.operand(0)),
            None => item.part(1).to_owned(),
        };
        // Other tests can share a name, from different namespaces.
        ensure!(
            self.names.insert(format!("{suite}.{name}")) || parameter.is_none(),
            "{}: there are two tests called {suite}.{name}; rename one",
            item.location()
        );
        let argument = parameter.map_or(item.number(3), |parameter| parameter.number(0));
        let call = |item: &Item| Call::new(item.number(0), argument);
        let after = self.attributes.of_test(Kind::After, item);
        let mut grid = GridRequest::default();
        for kind in [Kind::Grid, Kind::SharedBytes] {
            let Some(item) = self.attributes.setting(kind, item)? else {
                continue;
            };
            match item.kind {
                Kind::Grid => grid.blocks_and_threads = Some([0, 3].map(|first| axes(item, first))),
                _ => grid.shared_bytes = Some(item.number(0)),
            }
            (self.check_grid)(grid).context(item.location())?;
        }
        let registered = |part| Some(item.part(part).to_owned()).filter(|it| !it.is_empty());
        let mut test = Test {
            name,
            file: item.file.clone(),
            line: item.line,
            value_param: parameter.map(|it| it.operand(1)).or(registered(3)),
            body: call(item),
            error: None,
            after: after.into_iter().filter_map(call).collect(),
            grid,
        };
        let hooks = Hooks::new(item.number(1), item.number(2), 0);
        let index = *self.indices.entry(suite).or_insert_with_key(|name| {
            self.suites.push(Suite {
                name: name.clone(),
                type_param: (item.operand_count() > 1)
                    .then(|| item.operand(1))
                    .or(registered(2)),
                hooks,
                tests: Vec::new(),
            });
            self.suites.len() - 1
        });
        // Only the first fixture's would run.
        if self.suites[index].hooks != hooks {
            test.body = None;
            test.error = Some(format!(
                "All tests of {} must use one fixture, but this one's has another SetUpTestSuite or \
                 TearDownTestSuite than the first one's.\nUse TEST_F for all, or rename one suite.",
                self.suites[index].name
            ));
        }
        self.suites[index].tests.push(test);
        Ok(())
    }

    /// Adds a failing test for each parameterised suite that has no tests, as GoogleTest does.
    fn add_failures_for_empty(&mut self, firsts: &[&Item]) {
        let failure = |first: &&Item| {
            let (kind, needs) = match first.kind {
                Kind::TypedSuite => ("Type", "an INSTANTIATE_TYPED_TEST_SUITE_P"),
                _ => (
                    "",
                    "a TEST_P, and an INSTANTIATE_TEST_SUITE_P with at least one value",
                ),
            };
            let suite = first.part(0);
            Test {
                name: format!("Uninstantiated{kind}ParameterizedTestSuite<{suite}>"),
                file: first.file.clone(),
                line: first.line,
                error: Some(format!(
                    "{suite} has no tests: it needs {needs}.\nTo allow that, write \
                     GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST({suite});"
                )),
                ..Test::default()
            }
        };
        if !firsts.is_empty() {
            self.suites.push(Suite {
                name: "GoogleTestVerification".into(),
                type_param: None,
                hooks: Hooks::default(),
                tests: firsts.iter().map(failure).collect(),
            });
        }
    }
}

fn prefixed(prefix: &str, suite: &str) -> String {
    match prefix {
        "" => suite.to_owned(),
        _ => format!("{prefix}/{suite}"),
    }
}

fn axes(item: &Item, first: usize) -> [u32; 3] {
    std::array::from_fn(|axis| item.number(first + axis).try_into().unwrap_or(u32::MAX))
}
