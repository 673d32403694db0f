import yaml from "js-yaml";

export interface Product {
  price: string;
  tags: string[];
}

const config = `
tea: { price: "4.20", tags: [drink] }
jam: { price: "3.10", tags: [spread] }
rye: { price: "2.50", tags: [bread] }
`;

export const catalog = yaml.load(config) as Record<string, Product>;
