let total = 0;
const seen = new Set();

function add(amount) {
  let rest = amount;
  seen.add(amount);
  rest -= 1;
  total += rest;
}

add(3);
add(4);
