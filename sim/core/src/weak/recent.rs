//! The latest items of an endless sequence.

/// Names an item. The default names none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Id(u64);

impl Id {
    pub fn number(self) -> u64 {
        self.0
    }
}

/// `CAPACITY` is a power of two. Memory is taken only as items come.
pub struct Recent<T, const CAPACITY: u64> {
    items: Vec<T>,
    first: u64,
    next: u64,
}

impl<T, const CAPACITY: u64> Default for Recent<T, CAPACITY> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            first: CAPACITY,
            next: CAPACITY,
        }
    }
}

impl<T, const CAPACITY: u64> Recent<T, CAPACITY> {
    /// Adds an item, and returns the one that had to make room.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> (Id, Option<T>) {
        let id = Id(self.next);
        let is_full = self.next - self.first == CAPACITY;
        self.first += u64::from(is_full);
        self.next += 1;
        match self.items.get_mut((id.0 % CAPACITY) as usize) {
            Some(place) => (id, Some(std::mem::replace(place, item)).filter(|_| is_full)),
            None => {
                self.items.push(item);
                (id, None)
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> Option<&T> {
        (id.0 >= self.first).then(|| &self.items[(id.0 % CAPACITY) as usize])
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        (id.0 >= self.first).then(|| &mut self.items[(id.0 % CAPACITY) as usize])
    }

    /// No id that was given out will name an item again.
    pub fn clear(&mut self) {
        self.first = self.next;
    }
}
