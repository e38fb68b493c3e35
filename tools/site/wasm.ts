// As much of the WebAssembly binary format as it takes to change the bodies of functions.

const HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;

export interface Body {
  /** The declarations of the locals, with their count. */
  readonly locals: Uint8Array;
  readonly code: Uint8Array;
}

class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  /** An unsigned LEB128 number. */
  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      if (byte === undefined) throw new Error("the WebAssembly module is cut short");
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their count. */
  sized(): Uint8Array {
    const size = this.number();
    return this.bytes.subarray(this.at, (this.at += size));
  }
}

/** LEB128 that reads the same whether it is taken as signed or as unsigned. */
export function leb(value: number): number[] {
  return value < 64 ? [value] : [(value & 127) | 128, ...leb(value >>> 7)];
}

function sized(...parts: Uint8Array[]): Buffer {
  const content = Buffer.concat(parts);
  return Buffer.concat([Uint8Array.from(leb(content.length)), content]);
}

/** The module with each function's body replaced, and without its custom sections, such as names. */
export function mapBodies(module: Uint8Array, change: (body: Body, index: number) => Body): Buffer {
  const sections = [module.subarray(0, HEADER_BYTES)];
  const reader = new Reader(module.subarray(HEADER_BYTES));
  while (reader.at < reader.bytes.length) {
    const id = reader.number();
    const content = reader.sized();
    if (id === CUSTOM_SECTION) continue;
    sections.push(Uint8Array.of(id), sized(id === CODE_SECTION ? mapCode(new Reader(content), change) : content));
  }
  return Buffer.concat(sections);
}

function mapCode(section: Reader, change: (body: Body, index: number) => Body): Buffer {
  const count = section.number();
  const bodies = Array.from({ length: count }, (_, index) => {
    const body = new Reader(section.sized());
    // Each group of locals is a count and a type.
    for (let numbers = 2 * body.number(); numbers > 0; numbers--) body.number();
    const { locals, code } = change(
      { locals: body.bytes.subarray(0, body.at), code: body.bytes.subarray(body.at) },
      index,
    );
    return sized(locals, code);
  });
  return Buffer.concat([Uint8Array.from(leb(count)), ...bodies]);
}
