function overDates(count, measure) {
  return () => {
    let sum = 0;
    for (let i = 0; i < count; i++) sum += measure(new Date(1.6e12 + i * 3_700_123), i);
    return sum;
  };
}

const workloads = {
  'local fields': (scale) =>
    overDates(20_000 * scale, (date) => date.getFullYear() + date.getMonth() + date.getDate() + date.getHours()),
  'from fields': (scale) => overDates(20_000 * scale, (date, i) => new Date(2020, i % 12, i % 999, 12).getTime() % 997),
  setters: (scale) => overDates(20_000 * scale, (date, i) => date.setDate(i % 40) % 997),
  print: (scale) => overDates(10_000 * scale, (date) => date.toISOString().length + date.toDateString().length),
  parse: (scale) =>
    overDates(5_000 * scale, (date) => Date.parse(date.toISOString()) - Date.parse(date.toUTCString())),
};
