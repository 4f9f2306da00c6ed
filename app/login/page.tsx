export { LoginPage as default } from "@/components/access/login-page";
