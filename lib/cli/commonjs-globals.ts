// write-file-atomic salts its temporary names with `__filename`, which an ES module does not have.
Object.assign(globalThis, { __filename: import.meta.url });
