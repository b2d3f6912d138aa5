//! Gives each distinct list a small number.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) struct Lists<T> {
    lists: Vec<Rc<[T]>>,
    ids: FxHashMap<Rc<[T]>, u32>,
}

impl<T: Copy + Eq + Hash> Lists<T> {
    pub(super) fn starting_with(first: &[&[T]]) -> Self {
        let mut lists = Self { lists: Vec::new(), ids: FxHashMap::default() };
        for list in first {
            lists.id(list);
        }
        lists
    }

    pub(super) fn id(&mut self, list: &[T]) -> u32 {
        if let Some(&id) = self.ids.get(list) {
            return id;
        }
        let (id, list) = (self.lists.len() as u32, Rc::<[T]>::from(list));
        self.lists.push(list.clone());
        self.ids.insert(list, id);
        id
    }

    pub(super) fn get(&self, id: u32) -> &Rc<[T]> {
        &self.lists[id as usize]
    }
}
