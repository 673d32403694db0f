import a, * as b from "a" with { type: "json" }; export { a as "x y" }; export * from "b";
export default async (c = import.meta) => { await using d = await import(/[a]/v); };
