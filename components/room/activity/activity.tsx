import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useActivity } from "@/components/hooks/use-activity";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/section";
import { Composer } from "./composer";
import { Feed } from "./feed";
import { LinkedMessage } from "./linked-message";

export function Activity({ room }: { room: string }): ReactNode {
  const query = useActivity(room);
  const linked = useSearchParams().get("message");
  const loadOlder = (): void => {
    if (query.hasNextPage && !query.isFetching && !query.isError) void query.fetchNextPage();
  };

  return (
    <Section title="Activity" className="lg:sticky lg:top-4">
      {linked && <LinkedMessage key={linked} room={room} id={linked} />}
      <div className="card flex max-h-[max(28rem,85dvh)] flex-col">
        <Composer room={room} />
        <div className={query.data ? "contents" : "px-4"}>
          <Loaded query={query} what="the activity">
            {(messages) =>
              messages.length === 0 ? (
                <p className="px-6 py-14 text-center text-sm text-faint">
                  Nothing has been said yet. Messages, tasks and negotiations appear here as they
                  happen.
                </p>
              ) : (
                <Feed messages={messages} onNearEnd={loadOlder} />
              )
            }
          </Loaded>
        </div>
        {query.isFetchNextPageError && (
          <button
            type="button"
            className="link p-2 text-sm"
            onClick={() => void query.fetchNextPage()}
          >
            Older messages could not be loaded. Try again
          </button>
        )}
      </div>
    </Section>
  );
}
