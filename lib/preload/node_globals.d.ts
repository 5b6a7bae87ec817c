// Debian has no package with Node's own types.
declare function require(name: string): any;
declare const Buffer: any;
declare const process: { nextTick(callback: Function, ...values: unknown[]): void };
declare module "crypto";
declare module "fs";
declare module "module";
declare module "worker_threads";
