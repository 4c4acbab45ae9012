import type { Value } from "../object/value.ts";

/** A piece of a VM's state that is not in its classes. Neither method runs Ruby. */
export interface Setting<T> {
  get(): T;
  set(value: T): void;
}

export type SettingValue = boolean | number | string | null;

/** Those that hold for the whole program. Each node compares them now and then, and logs what has changed. */
export const sharedSettings: Setting<SettingValue>[] = [];

/** Those that a Ractor takes from its creator and then has to itself. A worker swaps them as it changes Ractor. */
export const inheritedSettings: Setting<Value>[] = [];

export function declareSharedSetting<T extends SettingValue>(setting: Setting<T>): void {
  sharedSettings.push(setting);
}

export function declareInheritedSetting<T extends boolean | null>(setting: Setting<T>): void {
  inheritedSettings.push(setting);
}
