// The types of shared/dom.js.

declare namespace Dom {
  /** What is absent, or false, is left out. */
  type Child = Node | string | number | false | null | undefined | Child[];
  type Listener = (event: never) => unknown;
  type Attributes = Record<string, string | number | boolean | null | undefined | Listener>;
  type Tag<Selector> = Selector extends `${infer Name}.${string}` ? Name : Selector;
  type Html<Selector> =
    Tag<Selector> extends keyof HTMLElementTagNameMap
      ? HTMLElementTagNameMap[Tag<Selector>]
      : HTMLElement;
}
