const lines = (length) =>
  Array.from({ length }, (_, i) => `2024-03-${10 + (i % 19)} user${i}@example.org GET /page/${i} 200`);

const workloads = {
  test(scale) {
    const list = lines(10_000 * scale);
    return () => list.filter((line) => /\/page\/\d*7 (200|404)$/.test(line)).length;
  },
  captures(scale) {
    const text = lines(5_000 * scale).join('\n');
    return () => {
      let size = 0;
      for (const match of text.matchAll(/(?<user>\w+)@([\w.]+)/g)) size += match.groups.user.length;
      return size;
    };
  },
  replace(scale) {
    const text = lines(5_000 * scale).join('\n');
    return () => text.replace(/(\d+)-(\d+)-(\d+)/g, '$3/$2/$1').replace(/get/gi, (s) => s + s).length;
  },
  split(scale) {
    const text = lines(5_000 * scale).join('\n');
    return () => text.split(/\s+/).length;
  },
};
