// /protocol.js is the first script of the web client's verifier.html, which stands alone.

export type Receipt = { number: number; seat: string; play: string[]; draw: number; discard: number };
export type Hidden = { exchange: string[] };
export type Slip = { number: number; items: string[] };
export type Header = { host_key: string; seats: { name: string; commitment: string }[]; items: string[] };
export type Verdict = { verdict: string; steps: number; step?: number; error?: string };

export class Chain {
  static from(header: Header): Promise<Chain>;
  header: Header;
  left: number;
  add(receipt: Receipt): Promise<void>;
}
export function checkBrowser(): Promise<void>;
export function checkHidden(receipt: Receipt, hidden: Hidden | null): Promise<void>;
export function checkSlip(slip: Slip, receipt: Receipt, hostKey: string): Promise<void>;
export function hash(label: string, value: unknown): Promise<string>;
export function hex(bytes: Uint8Array): string;
export function same(one: unknown, other: unknown): boolean;
export function verify(record: unknown, receipts: unknown[]): Promise<Verdict>;
