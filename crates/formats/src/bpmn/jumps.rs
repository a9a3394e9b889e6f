//! Which link catch each link throw goes on at.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Jump, Trigger};

use super::diagram::Diagram;
use super::kinds::{self, attribute};
use crate::control::{NodeId, Taken};
use crate::xml;

impl<'a> Diagram<'a> {
    fn link_definition(&self, event: NodeId) -> Option<xml::Node<'a>> {
        let mut definitions = self.definitions(event).iter();
        Some(definitions.find(|it| it.trigger == Trigger::Link)?.xml)
    }

    pub fn is_link_catch(&self, node: NodeId) -> bool {
        self.link_definition(node).is_some() && !kinds::is_throw(self.shape(node))
    }

    /// The name of its definition, or else its own.
    pub fn link_name(&self, event: NodeId) -> Option<&'a str> {
        attribute(self.link_definition(event)?, "name").or(attribute(self.xml(event), "name"))
    }

    /// The throws, and the catches.
    pub fn link_events(&self) -> (Vec<NodeId>, Vec<NodeId>) {
        let events = (0..self.nodes.len()).filter(|&node| self.link_definition(node).is_some());
        events.partition(|&event| kinds::is_throw(self.shape(event)))
    }

    /// Each throw, with its catch if it has one.
    pub fn matches(&self) -> Vec<(NodeId, Option<NodeId>)> {
        let (throws, catches) = self.link_events();
        let explicit = self.explicit_jumps(&throws, &catches);
        let key = |event| (self.scope(event), self.link_name(event));
        let by_name: HashMap<_, NodeId> = catches.iter().rev().map(|&it| (key(it), it)).collect();
        let catch = |throw| explicit.get(&throw).or_else(|| by_name.get(&key(throw)));
        throws.iter().map(|&it| (it, catch(it).copied())).collect()
    }

    pub(super) fn add_link_jumps(&mut self) {
        for (throw, catch) in self.matches() {
            if let Some(catch) = catch {
                (self.wiring).add_flow(self.element(catch), throw, catch, Taken::Always);
            }
        }
    }

    pub fn jumps(&self) -> Vec<Jump> {
        let matches = self.matches();
        let reached: HashSet<NodeId> = matches.iter().filter_map(|it| it.1).collect();
        let jump = |named, throw: Option<NodeId>, catch: Option<NodeId>| Jump {
            name: self.link_name(named).unwrap_or_default().to_owned(),
            throw: throw.map(|it| self.element(it)),
            catch: catch.map(|it| self.element(it)),
        };
        let unreached = (self.link_events().1.into_iter()).filter(|it| !reached.contains(it));
        let thrown = (matches.iter())
            .map(|&(throw, catch)| jump(catch.unwrap_or(throw), Some(throw), catch));
        thrown
            .chain(unreached.map(|it| jump(it, None, Some(it))))
            .collect()
    }

    /// By throw: the catch in its scope that it names as `target`, or that names it as `source`.
    fn explicit_jumps(&self, throws: &[NodeId], catches: &[NodeId]) -> HashMap<NodeId, NodeId> {
        let mut by_id = HashMap::new();
        for &event in throws.iter().chain(catches) {
            let holders = self
                .link_definition(event)
                .into_iter()
                .chain([self.xml(event)]);
            by_id.extend(holders.filter_map(|it| Some((attribute(it, "id")?, event))));
        }
        let partners = |event: NodeId| {
            let sites = self
                .link_definition(event)
                .into_iter()
                .flat_map(xml::Node::children);
            let sites = sites.filter(|site| matches!(site.name(), "source" | "target"));
            let references = sites.map(|site| self.table.references.parse(site, site.text()));
            let named = references
                .filter(|it| !it.is_imported)
                .filter_map(|it| by_id.get(it.id));
            named.copied().filter(move |&other| {
                self.scope(other) == self.scope(event)
                    && self.is_link_catch(other) != self.is_link_catch(event)
            })
        };
        let by_source = catches
            .iter()
            .flat_map(|&catch| partners(catch).map(move |it| (it, catch)));
        let by_target = throws
            .iter()
            .flat_map(|&throw| partners(throw).map(move |it| (throw, it)));
        by_source.chain(by_target).collect()
    }
}
