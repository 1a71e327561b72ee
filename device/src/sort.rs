//! Sorting by index, in place, without recursion, and in n log n on any input.
//!
//! On a GPU a call of the comparator costs most, and stack is scarce. Bottom-up heapsort makes
//! about n log2 n comparisons, as merge sort does, and keeps three indices.

/// Up to this many elements are sorted by insertion, which keeps equal ones in order.
const FEW: usize = 8;

/// Every index is below `len`, whatever `greater` answers.
#[inline]
pub fn sort(len: usize, greater: impl Fn(usize, usize) -> bool, swap: impl Fn(usize, usize)) {
    if len <= FEW {
        for next in 1..len {
            for at in (0..next).rev().take_while(|&at| greater(at, at + 1)) {
                swap(at, at + 1);
            }
        }
        return;
    }
    // Nodes count from 1, so that a node's ancestors are its number shifted right.
    let (mut root, mut last) = (len / 2 + 1, len);
    while last > 1 {
        if root > 1 {
            root -= 1;
        } else {
            last -= 1;
            swap(0, last);
        }
        // Follow the greater children to a leaf, and climb to where the root's element belongs.
        let mut node = root;
        while node <= last / 2 {
            node *= 2;
            if node < last && greater(node, node - 1) {
                node += 1;
            }
        }
        while node != root && !greater(node - 1, root - 1) {
            node /= 2;
        }
        while node != root {
            swap(node - 1, root - 1);
            node /= 2;
        }
    }
}
