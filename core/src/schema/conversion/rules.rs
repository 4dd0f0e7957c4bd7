//! A game's rules about renamed and dropped names, and which of them bear on one struct.

use alloc::{string::String, vec, vec::Vec};

/// What to do about one name.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// Names joined by dots, such as `Bag.items.count`. Arrays and collections add nothing to it.
    pub(crate) path: String,
    pub(crate) action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// The last name of the path has become this one.
    Rename(String),
    /// What does not fit may be lost.
    Discard,
    /// The game's callback with this index takes care of it.
    Convert(usize),
}

/// The rules about the fields of one struct, each with the part of its path that is left.
#[derive(Clone, Default)]
pub(crate) struct Scope<'a>(Vec<(&'a str, &'a Rule)>);

impl<'a> Scope<'a> {
    pub(crate) fn new(rules: &'a [Rule]) -> Self {
        Self(rules.iter().map(|rule| (rule.path.as_str(), rule)).collect())
    }

    /// Each old name beside its new one, which a rule may give as a whole path.
    fn renames(&self) -> impl Iterator<Item = [&'a str; 2]> {
        self.0.iter().filter_map(|&(old, rule)| {
            let Action::Rename(new) = &rule.action else { return None };
            let parent = &rule.path[..rule.path.len() - old.len()];
            Some([old, new.strip_prefix(parent).unwrap_or(new)])
        })
    }

    /// `name`, and every name that `edges` lead to from it, nearest first.
    fn reachable<'n>(name: &'n str, edges: &[[&'n str; 2]]) -> Vec<&'n str> {
        let (mut names, mut next) = (vec![name], 0);
        while let Some(&from) = names.get(next) {
            next += 1;
            for &[old, new] in edges {
                if old == from && !names.contains(&new) {
                    names.push(new);
                }
            }
        }
        names
    }

    /// What `name` was later renamed to, in order.
    pub(crate) fn later_names<'n>(&self, name: &'n str) -> Vec<&'n str>
    where
        'a: 'n,
    {
        Self::reachable(name, &self.renames().collect::<Vec<_>>()).split_off(1)
    }

    /// `name`, and then its earlier and later names.
    pub(crate) fn aliases<'n>(&self, name: &'n str) -> Vec<&'n str>
    where
        'a: 'n,
    {
        let edges = self.renames().flat_map(|[old, new]| [[old, new], [new, old]]);
        Self::reachable(name, &edges.collect::<Vec<_>>())
    }

    /// The rules inside the field `name`. A rule may spell the field by any of its names.
    pub(crate) fn inside(&self, name: &str) -> Self {
        let aliases = self.aliases(name);
        let rest = |path: &'a str| {
            aliases.iter().find_map(|alias| path.strip_prefix(alias)?.strip_prefix('.'))
        };
        Self(self.0.iter().filter_map(|&(path, rule)| Some((rest(path)?, rule))).collect())
    }

    /// What the game does about the field `name` if its value cannot be carried over.
    pub(crate) fn remedies(&self, name: &str) -> Vec<Action> {
        let aliases = self.aliases(name);
        let rules = self.0.iter().filter(|(path, _)| aliases.contains(path));
        let actions = rules.map(|(_, rule)| rule.action.clone());
        actions.filter(|action| !matches!(action, Action::Rename(_))).collect()
    }
}
