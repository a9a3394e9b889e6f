declare module "moddle-xml" {
  export class Writer {
    constructor(options: { format: boolean });
    toXML(root: object): { xml: string };
  }
}
