function overNumbers(count, measure) {
  return () => {
    let sum = 0;
    for (let i = 1; i <= count; i++) sum += measure(i);
    return sum;
  };
}

const workloads = {
  integers: (scale) => overNumbers(50_000 * scale, (i) => String(i * 977).length + i.toString(16).length),
  shortest: (scale) => overNumbers(20_000 * scale, (i) => String(i / 7).length),
  rounded: (scale) => overNumbers(20_000 * scale, (i) => (i / 7).toFixed(2).length + (i / 7).toPrecision(6).length),
  parse(scale) {
    const texts = Array.from({ length: 1000 }, (_, i) => String(i * 1.37));
    return overNumbers(20_000 * scale, (i) => Number(texts[i % 1000]) + parseInt(texts[i % 1000], 10));
  },
  math: (scale) => overNumbers(50_000 * scale, (i) => Math.round(Math.max(Math.sqrt(i), Math.log(i), Math.sin(i)))),
};
