// How an addon's file is named after its platform.

export const PLATFORM: string = `${process.platform}-${process.arch}`;

export function addonFile(platform: string): string {
  return `sentinel.${platform}.node`;
}

export function platformOf(file: string): string | undefined {
  return /^sentinel\.(.+)\.node$/.exec(file)?.[1];
}
