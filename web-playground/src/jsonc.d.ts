/** The build reads these files as text. */
declare module "*.jsonc" {
  const text: string;
  export default text;
}
