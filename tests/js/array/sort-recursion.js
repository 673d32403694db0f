// A comparator that sorts again meets the stack's limit, and leaves the stack whole.
// Skip: gc-stress

assertThrows(function again() { [1, 2].sort(again); }, RangeError);
assertEqual([2, 3, 1].sort((a, b) => (a < b ? -1 : 1)), [1, 2, 3]);
