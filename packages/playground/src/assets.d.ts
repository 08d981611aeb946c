declare module "*.hlsl" {
  const text: string;
  export default text;
}

declare module "*.wasm" {
  const address: string;
  export default address;
}
