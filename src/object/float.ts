/** Floats are boxed so that `1` and `1.0` differ. Compiled code keeps them unboxed while it can. */
export class RFloat {
  readonly value: number;
  /** Floats belong to no VM, so they carry no shape. */
  declare readonly shape?: undefined;

  constructor(value: number) {
    this.value = value;
  }
}
