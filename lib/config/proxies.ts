import * as z from "zod";

const proxySchema = z.union([
  z.ipv4(),
  z.ipv6(),
  z.literal("loopback"),
  z.union([z.cidrv4(), z.cidrv6()]).refine((range) => !range.endsWith("/0")),
]);

export function listProxies(setting: string): string[] {
  return setting.split(",").map((proxy) => proxy.trim());
}

export const proxiesSchema = z
  .string()
  .refine(
    (setting) => listProxies(setting).every((proxy) => proxySchema.safeParse(proxy).success),
    {
      error: 'Give addresses, ranges such as 10.0.0.0/8, or "loopback", with commas between',
    },
  );
