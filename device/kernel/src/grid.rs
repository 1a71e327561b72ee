//! A thread's place in its grid.

use core::fmt;

unsafe extern "C" {
    safe fn __gpuc_place(place: &mut [[u32; 3]; 4]);
}

/// Each field is x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    /// Within its block.
    pub id: [u32; 3],
    pub block: [u32; 3],
    pub block_size: [u32; 3],
    /// In blocks.
    pub grid_size: [u32; 3],
}

impl Thread {
    #[inline]
    pub fn current() -> Self {
        let mut place = [[0; 3]; 4];
        __gpuc_place(&mut place);
        let [id, block, block_size, grid_size] = place;
        Self {
            id,
            block,
            block_size,
            grid_size,
        }
    }

    /// Its number in the grid, counting block by block and x fastest.
    #[inline]
    pub fn index(self) -> usize {
        flat(self.block, self.grid_size) * volume(self.block_size) + flat(self.id, self.block_size)
    }

    /// How many threads the grid has.
    #[inline]
    pub fn count(self) -> usize {
        volume(self.grid_size) * volume(self.block_size)
    }
}

#[inline]
fn flat([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> usize {
    (z as usize * height as usize + y as usize) * width as usize + x as usize
}

#[inline]
fn volume([x, y, z]: [u32; 3]) -> usize {
    x as usize * y as usize * z as usize
}

impl fmt::Display for Thread {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ([a, b, c], [x, y, z]) = (self.block, self.id);
        write!(formatter, "block ({a},{b},{c}) thread ({x},{y},{z})")
    }
}
