import Mustache from "mustache";

const rendered = new Map<object, string>();

export function receipt(customer: string, product: string, price: string): string {
  const view = { customer, product, price };
  if (!rendered.has(view)) rendered.set(view, Mustache.render("{{customer}}: {{product}} at {{price}}", view));
  return rendered.get(view)!;
}
