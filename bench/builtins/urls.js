// QuickJS has no URL, so compare this family with Node.
const SAMPLES = [
  'https://example.com/',
  'https://www.example.org/docs/guide/getting-started.html?lang=en&theme=dark#install',
  'http://localhost:8080/api/v2/users/12345/orders?status=open&page=3',
  'https://user:secret@git.example.net:8443/team/project.git',
  'HTTP://Example.COM:80/a/./b/../c d/é?q=ü#ö',
  'https://cdn.example.com/assets/images/2024/05/17/a-long-name-for-a-photograph-1920x1080.jpeg?w=640&q=75',
  'http://192.168.0.1/status',
  'mailto:ada@example.com',
];

const inputs = (scale) => Array.from({ length: 20_000 * scale }, (_, i) => SAMPLES[i % SAMPLES.length]);

function total(list, measure) {
  let sum = 0;
  for (const item of list) sum += measure(item);
  return sum;
}

const workloads = {
  'new URL'(scale) {
    const list = inputs(scale);
    return () => total(list, (input) => new URL(input).href.length);
  },
  'with a base'(scale) {
    const list = inputs(scale).map((_, i) => `../images/${i % 100}.png?size=2`);
    return () => total(list, (input) => new URL(input, SAMPLES[1]).href.length);
  },
  'read its parts'(scale) {
    const list = inputs(scale);
    return () =>
      total(list, (input) => {
        const { hostname, pathname, search, origin } = new URL(input);
        return hostname.length + pathname.length + search.length + origin.length;
      });
  },
  'set its parts'(scale) {
    const list = inputs(scale);
    const url = new URL(SAMPLES[1]);
    return () =>
      total(list, (input) => {
        url.pathname = input;
        url.hash = 'top';
        return url.href.length;
      });
  },
  'read a query'(scale) {
    const list = inputs(scale);
    return () => total(list, (input) => new URL(input).searchParams.get('page')?.length ?? 0);
  },
  'build a query'(scale) {
    return () => {
      const url = new URL(SAMPLES[0]);
      for (let i = 0; i < 20_000 * scale; i++) url.searchParams.append('item', `number ${i}`);
      return url.href.length;
    };
  },
};
