// One call site that meets more and more functions.
"use strict";

function apply(formula, size) {
  return formula(size);
}

function square(size) { return size * size; }
function circle(size) { return Math.PI * size * size / 4; }
function triangle(size) { return Math.sqrt(3) * size * size / 4; }
function hexagon(size) { return 6 * triangle(size); }
function octagon(size) { return 2 * (1 + Math.SQRT2) * size * size; }
function rhombus(size) { return 2 * triangle(size); }

for (const formula of [square, square, circle, triangle, hexagon, octagon, rhombus, square])
  apply(formula, 2);
