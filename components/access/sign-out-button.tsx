import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/data/client";
import { clearTab } from "@/components/hooks/use-stored";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { signOut } from "@/lib/modules/access/contract";
import { LOGIN_PATH } from "./return-path";

export function SignOutButton(): ReactNode {
  const leave = useMutation({
    mutationFn: () => client.call(signOut, {}),
    onSuccess: () => {
      clearTab();
      location.replace(LOGIN_PATH);
    },
  });
  return (
    <>
      <Button
        tone="quiet"
        size="icon"
        aria-label="Sign out"
        isBusy={leave.isPending}
        onClick={() => leave.mutate()}
      >
        <LogOut />
      </Button>
      <ErrorNotice error={leave.error} className="absolute top-full right-0 z-20" />
    </>
  );
}
