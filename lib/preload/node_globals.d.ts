// Debian has no package with Node's own types.
declare function require(name: string): any;
declare const Buffer: any;
declare const process: { nextTick(callback: Function, ...values: unknown[]): void };
