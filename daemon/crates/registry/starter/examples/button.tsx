import { Button } from "@/components/wensity/button";

export function ButtonExample() {
  return (
    <div className="flex flex-wrap gap-2">
      <Button type="submit">Save changes</Button>
      <Button variant="outline">Cancel</Button>
    </div>
  );
}
