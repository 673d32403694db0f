// Imports that are used only as types are dropped, and with them their modules' effects.
import { log } from './fixtures/log.mjs';
import Default, { Shape } from './fixtures/only-types.mjs';
import * as types from './fixtures/only-types.mjs';
import {} from './fixtures/only-types.mjs';
import { Gone } from 'a package of types';
import type Missing from './missing.mjs';
import type, { type Mixed, type Mixed as as, bump, count, Base as Parent } from './fixtures/values.mjs';
import * as values from './fixtures/values.mjs';
import * as barrel from './fixtures/barrel.mjs';
import './fixtures/passes-type.mjs';

const Shape: Shape & Default & Gone & typeof types = { size: 1 };
class Child extends Parent implements Shape {}
function later() { return [type(), bump(), count, barrel.total]; }
assertEqual(later(), ['default', 1, 1, 1]);
assertEqual(log, ['values']);
assertEqual(Object.keys(values), ['Base', 'Kind', 'Space', 'bump', 'count', 'default']);
assertEqual(Object.keys(barrel), ['Inner', 'Kind', 'again', 'change', 'increase', 'own', 'total', 'values']);
assertEqual([barrel.Kind.B, barrel.Inner.x, Shape.size], [1, 1, 1]);
