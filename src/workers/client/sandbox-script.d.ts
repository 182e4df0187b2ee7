/** Made by `build/sandbox.ts`. */
declare module 'virtual:sandbox-script' {
  const text: string;
  export default text;
}
