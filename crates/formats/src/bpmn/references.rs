//! What a reference names: something in this file, or in one that it imports.

use hashbrown::{HashMap, HashSet};

use super::kinds::attribute;
use crate::xml::Node;

/// An id, without the namespace prefix that its reference may carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reference<'a> {
    pub id: &'a str,
    pub is_imported: bool,
}

pub(super) struct References<'a> {
    imported_namespaces: HashSet<&'a str>,
    /// Errors, signals, shared event definitions and all else that lies beside the processes.
    root_elements: HashMap<&'a str, Node<'a>>,
}

impl<'a> References<'a> {
    pub fn of(root: Node<'a>) -> Self {
        let own = attribute(root, "targetNamespace");
        let imports = root.children_named("import");
        let namespaces = imports.filter_map(|import| attribute(import, "namespace"));
        let with_id = |node: Node<'a>| Some((attribute(node, "id")?, node));
        Self {
            imported_namespaces: namespaces.filter(|&it| Some(it) != own).collect(),
            root_elements: root.children().filter_map(with_id).collect(),
        }
    }

    /// `site` is the XML element in which `text` is written.
    pub fn parse<'t>(&self, site: Node<'_>, text: &'t str) -> Reference<'t> {
        let (prefix, id) = text.split_once(':').unwrap_or(("", text));
        let namespace = || {
            let declaration = format!("xmlns:{prefix}");
            site.ancestors().find_map(|it| it.attribute(&declaration))
        };
        let is_imported = !prefix.is_empty()
            && !self.imported_namespaces.is_empty()
            && namespace().is_some_and(|it| self.imported_namespaces.contains(it));
        Reference { id, is_imported }
    }

    pub fn root_element(&self, reference: Reference<'_>) -> Option<Node<'a>> {
        let found = self.root_elements.get(reference.id);
        found.filter(|_| !reference.is_imported).copied()
    }
}
