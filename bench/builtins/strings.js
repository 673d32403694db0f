const words = (count) => Array.from({ length: count }, (_, i) => `word${(i * 7919) % 10007}`);

const workloads = {
  concatenate: (scale) => () => {
    let text = '';
    for (let i = 0; i < 100_000 * scale; i++) text += i & 1 ? 'ab' : `<${i & 255}>`;
    return text.indexOf('!') + text.length;
  },
  'split and join'(scale) {
    const text = words(50_000 * scale).join(' ');
    return () => text.split(' ').join(', ').length;
  },
  search(scale) {
    const text = words(100_000 * scale).join(' ');
    return () => {
      let count = 0;
      for (let at = 0; (at = text.indexOf('d12', at) + 1); ) count++;
      return count + text.replaceAll('word9', 'nine').lastIndexOf('absent');
    };
  },
  'slice and case'(scale) {
    const list = words(20_000 * scale);
    return () => {
      let size = 0;
      for (const word of list) {
        const padded = word.slice(2).toUpperCase().padStart(12);
        size += padded.trim().length + padded.endsWith('7');
      }
      return size;
    };
  },
  characters(scale) {
    const text = 'naïve 文字 😀 '.repeat(5_000 * scale);
    return () => {
      let hash = 0;
      for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
      for (const character of text) hash ^= character.codePointAt(0);
      return hash;
    };
  },
};
