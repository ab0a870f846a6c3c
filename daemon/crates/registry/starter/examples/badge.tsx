import { Badge } from "@/components/wensity/badge";

export function BadgeExample() {
  return (
    <div className="flex flex-wrap gap-2">
      <Badge>Draft</Badge>
      <Badge variant="success" dot>
        Live
      </Badge>
    </div>
  );
}
